#include "emit/csharp_methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "abi/names.h"
#include "emit/doc.h"

namespace kbt {
namespace {

constexpr std::size_t kLongestCall = 80;  // What the rest of its statement leaves of 120 columns.

std::string cpp_name(const Kernel& kernel) {
  return xml_code(kernel.scope.substr(2) + kernel.name + kernel.template_arguments);
}

std::string access(const ViewUse& use) {
  if (!use.touched) return "Only its shape is used.";
  if (!use.written) return "Read.";
  if (use.discarded) return "Written; its old contents are lost.";
  return use.is_overwritten() ? "Written." : "May be read and written.";
}

DocFacts facts_of(const Export& exported) {
  const Kernel& kernel = *exported.kernel;
  DocFacts facts{fmt::format("Runs the kernel {}.", cpp_name(kernel)), {}, {}};
  const std::vector<ShapeRule> rules = shape_rules(kernel);
  std::string range;  // The first view whose shape it is.
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const Parameter& parameter = kernel.parameters[k];
    const std::string& name = exported.csharp_parameters[k];
    std::string addition = parameter.is_view() ? access(parameter.use) : "";
    const char* measure = parameter.rank == 1 ? "length" : "shape";
    if (rules[k] == ShapeRule::covers_range) {
      addition += fmt::format(" Its {} must be at least that of the range.", measure);
    } else if (rules[k] == ShapeRule::is_range && range.empty()) {
      range = xml_parameter(name);
    } else if (rules[k] == ShapeRule::is_range) {
      addition += fmt::format(" Must have the {} of {}.", measure, range);
    }
    facts.parameters.push_back(
        {parameter.name, name, parameter.is_view() ? "" : "The same for every index.", addition});
  }
  facts.parameters.push_back({"", exported.csharp_stream, "The stream to run on, or null for the default one.", ""});
  facts.remarks.push_back(kernel.over ? fmt::format("Runs once for each index in the range {}.", xml_code(*kernel.over))
                                      : fmt::format("Runs once for each element of {}.", range));
  for (const Requirement& requirement : kernel.requirements) {
    facts.remarks.push_back(fmt::format("Requires {}.", xml_code(requirement.text)));
  }
  return facts;
}

// What a value parameter becomes on its way to C.
std::string raw_argument(const Slot& slot, const Type& type, const std::string& name) {
  if (slot.kind == Slot::Kind::address) return "&" + name;
  if (type.scalar == Scalar::boolean) return name + " ? (byte)1 : (byte)0";
  if (type.scalar == Scalar::f16 || type.scalar == Scalar::bf16) return "*(ushort*)&" + name;
  return name;
}

std::string raw_type(const Slot& slot, const Kernel& kernel, const CSharpTypes& types) {
  if (slot.kind == Slot::Kind::stream) return "global::System.IntPtr";
  if (slot.kind == Slot::Kind::view) return "global::KernelBind.Interop.NativeView*";
  if (slot.kind == Slot::Kind::extent) return "long";
  const Type& type = kernel.parameters[slot.parameter].type;
  return slot.kind == Slot::Kind::value ? types.raw_value(type) : types.raw_pointer(type);
}

Json parameters_of(const Export& exported, const CSharpTypes& types) {
  const std::vector<Parameter>& parameters = exported.kernel->parameters;
  // A parameter can be optional only if all that follow it are.
  std::size_t required = parameters.size();
  while (required > 0 && types.default_value(parameters[required - 1])) --required;
  Json list = Json::array();
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    list.push_back({
        {"type", types.name(parameters[k])},
        {"name", csharp_escape(exported.csharp_parameters[k])},
        {"default", k < required ? "" : types.default_value(parameters[k]).value_or("")},
    });
  }
  return list;
}

}  // namespace

Json csharp_method(const Export& exported, const CSharpTypes& types) {
  NameScope locals;
  for (const std::string& name : exported.csharp_parameters) locals.claim(name);
  locals.claim(exported.csharp_stream);
  const std::string call = locals.claim("call");

  Json views = Json::array();
  std::vector<std::string> arguments;
  for (const Slot& slot : exported.on_stream.slots) {
    if (slot.kind == Slot::Kind::stream) {
      arguments.push_back(call + ".Stream");
      continue;
    }
    const Parameter& parameter = exported.kernel->parameters[slot.parameter];
    const std::string& name = exported.csharp_parameters[slot.parameter];
    if (!parameter.is_view()) {
      arguments.push_back(raw_argument(slot, parameter.type, csharp_escape(name)));
      continue;
    }
    const std::string native = locals.claim(name + "View");
    arguments.push_back("&" + native);
    views.push_back({
        {"name", csharp_escape(name)},
        {"plain_name", name},
        {"rank", parameter.rank},
        {"pin", locals.claim(name + "Pin")},
        {"native", native},
    });
  }
  return {
      {"name", csharp_escape(exported.method)},
      {"doc", xml_doc(exported.kernel->doc, facts_of(exported))},
      {"parameters", parameters_of(exported, types)},
      {"parameter_names", fmt::format("{}", fmt::join(exported.csharp_parameters, ", "))},
      {"stream", csharp_escape(exported.csharp_stream)},
      {"call", call},
      {"status", locals.claim("status")},
      {"views", views},
      {"symbol", csharp_escape(exported.on_stream.symbol)},
      {"arguments", arguments},
      {"is_long", fmt::formatted_size("{}{}", exported.on_stream.symbol, fmt::join(arguments, ", ")) > kLongestCall},
  };
}

Json csharp_import(const Export& exported, const Function& function, const CSharpTypes& types) {
  std::vector<std::string> parameters;
  parameters.reserve(function.slots.size());
  for (const Slot& slot : function.slots) {
    parameters.push_back(raw_type(slot, *exported.kernel, types) + " " + csharp_escape(slot.name));
  }
  const char* how = &function == &exported.on_host ? "on dense host memory, and waits" : "on any memory, in a stream";
  return {
      {"symbol", csharp_escape(function.symbol)},
      {"doc", xml_doc("", {fmt::format("Runs {} {}.", cpp_name(*exported.kernel), how), {}, {}})},
      {"parameters", parameters},
  };
}

}  // namespace kbt
