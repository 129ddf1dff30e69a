#include "emit/csharp_methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "abi/names.h"
#include "emit/doc.h"

namespace kbt {
namespace {

using Kind = Callable::Kind;

// A native call with more characters is broken into lines, so that its statement fits in 120 columns.
constexpr std::size_t kLongestCall = 80;

std::string describe_use(const ViewUse& use) {
  if (!use.touched) return "Only its shape is used.";
  if (!use.written) return "Read.";
  if (use.discarded) return "Written; its old contents are lost.";
  return use.is_overwritten() ? "Written." : "May be read and written.";
}

bool takes_stream(const Export& exported) { return !exported.is(Kind::hand_written) && !exported.is(Kind::setter); }

std::string summary(const Callable& callable) {
  if (callable.kind == Kind::setter) return fmt::format("Sets the constant {}.", xml_code(callable.display_name()));
  const bool is_kernel = callable.kind == Kind::index || callable.kind == Kind::global;
  return fmt::format("{} {}.", is_kernel ? "Runs the kernel" : "Calls", xml_code(callable.display_name()));
}

// The positions of the method's parameters among the kernel's, in the method's order.
std::vector<std::size_t> parameter_order(const Callable& callable, Results results) {
  std::vector<std::size_t> positions(callable.parameters.size());
  std::iota(positions.begin(), positions.end(), 0);
  const auto reducers =
      std::ranges::stable_partition(positions, [&](std::size_t k) { return !callable.parameters[k].is_reducer(); });
  if (results == Results::returned) positions.erase(reducers.begin(), reducers.end());
  return positions;
}

// The name of a reducer's element in the returned tuple. C# forbids the names of ValueTuple's own members there.
std::string element_name(const Parameter& reducer) {
  constexpr std::array kMembers{"CompareTo", "Deconstruct", "Equals", "GetHashCode", "Rest", "ToString"};
  const std::string name = pascal_case(reducer.name);
  const bool is_item =
      name.starts_with("Item") && name.size() > 4 && name.find_first_not_of("0123456789", 4) == std::string::npos;
  return is_item || std::ranges::count(kMembers, name) > 0 ? name + "_" : name;
}

std::string returned_type(const Parameter& reducer, const CSharpTypes& types) {
  return reducer.is_arg_reducer() ? fmt::format("({} Value, long Index)", csharp_scalar(reducer.type.scalar))
                                  : types.name(reducer.type);
}

std::string returned_values(const Callable& callable) {
  std::vector<std::string> values;
  for (const Parameter& parameter : callable.parameters) {
    if (parameter.is_reducer())
      values.push_back(fmt::format("the {} {}", form_name(parameter), xml_code(parameter.name)));
  }
  return fmt::format("Waits, and returns {}.", fmt::join(values, ", "));
}

std::vector<std::string> remarks_on(const Callable& callable, const std::string& range) {
  std::vector<std::string> remarks;
  if (callable.kind == Kind::index) {
    remarks.push_back(callable.over ? fmt::format("Runs once for each index in the range {}.", xml_code(*callable.over))
                                    : fmt::format("Runs once for each element of {}.", range));
  }
  if (callable.kind == Kind::global) remarks.emplace_back("Nothing checks that the views are as long as it needs.");
  if (callable.kind == Kind::hand_written) remarks.emplace_back("Its pointers are passed as they are.");
  if (callable.kind == Kind::setter) remarks.emplace_back("The value holds for every later call, on every device.");
  if (callable.extents.size() == 1) remarks.push_back(fmt::format("Takes up to {} elements.", callable.extents[0]));
  if (callable.extents.size() > 1)
    remarks.push_back(fmt::format("Takes the shape [{}].", fmt::join(callable.extents, ", ")));
  for (const Requirement& requirement : callable.requirements) {
    remarks.push_back(fmt::format("Requires {}.", xml_code(requirement.text)));
  }
  if (callable.is_serial) remarks.emplace_back("Such calls of the library run one at a time.");
  if (callable.gpu_only && callable.kind != Kind::setter)
    remarks.push_back(fmt::format("Runs only on a GPU: {}.", xml_text(callable.gpu_only->message)));
  if (callable.needs_lanes && !callable.gpu_only && callable.kind != Kind::setter)
    remarks.push_back(
        fmt::format("From the system's compiler, it runs only on a GPU: {}.", xml_text(callable.needs_lanes->message)));
  return remarks;
}

DocFacts facts_of(const Export& exported, Results results) {
  const Callable& callable = *exported.callable;
  DocFacts facts{summary(callable), {}, {}};
  if (exported.is(Kind::global))
    facts.parameters.push_back({"", exported.csharp_config, "The grid, the block and the dynamic shared memory.", ""});
  const std::vector<ShapeRule> rules = shape_rules(callable);
  std::string range;  // A reference to the first view that has the shape of the range.
  for (const std::size_t k : parameter_order(callable, results)) {
    const Parameter& parameter = callable.parameters[k];
    const std::string& name = exported.csharp_parameters[k];
    std::string addition = parameter.is_value() ? "" : describe_use(parameter.use);
    if (parameter.is_bins()) addition = "Added to.";
    if (parameter.is_reducer()) addition = fmt::format("One element, which receives the {}.", form_name(parameter));
    const char* measure = parameter.rank == 1 ? "length" : "shape";
    if (rules[k] == ShapeRule::covers_range) {
      addition += fmt::format(" Its {} must be at least that of the range.", measure);
    } else if (rules[k] == ShapeRule::is_range && range.empty()) {
      range = xml_parameter(name);
    } else if (rules[k] == ShapeRule::is_range) {
      addition += fmt::format(" Must have the {} of {}.", measure, range);
    }
    const char* fallback = exported.is(Kind::index) ? "The same for every index." : "Passed as it is.";
    facts.parameters.push_back({parameter.name, name, parameter.is_value() ? fallback : "", addition});
  }
  if (takes_stream(exported))
    facts.parameters.push_back({"", exported.csharp_stream, "The stream to run on, or null for the default one.", ""});
  facts.remarks = remarks_on(callable, range);
  if (callable.has_reducers() && results == Results::returned) facts.remarks.push_back(returned_values(callable));
  return facts;
}

// The expression that passes a value or a pointer to the raw import.
std::string raw_argument(const Slot& slot, const Parameter& parameter, const std::string& name) {
  const Type& type = parameter.type;
  if (parameter.pointers > 0) return name;
  if (slot.kind == Slot::Kind::address) return "&" + name;
  if (type.scalar == Scalar::boolean) return name + " ? (byte)1 : (byte)0";
  if (is_half(type.scalar)) return "*(ushort*)&" + name;
  return name;
}

std::string raw_type(const Slot& slot, const Callable& callable, const CSharpTypes& types) {
  if (slot.kind == Slot::Kind::stream || slot.kind == Slot::Kind::texture) return "global::System.IntPtr";
  if (slot.kind == Slot::Kind::view) return "global::KernelBind.Interop.NativeView*";
  if (slot.kind == Slot::Kind::extent) return "long";
  if (slot.kind == Slot::Kind::config) return "global::KernelBind.LaunchConfig*";
  if (slot.kind == Slot::Kind::result) return callable.result ? types.raw_pointer(callable.result->type) : "";
  if (slot.kind == Slot::Kind::raw) return types.raw(callable.parameters[slot.parameter]);
  const Type& type = callable.parameters[slot.parameter].type;
  return slot.kind == Slot::Kind::value ? types.raw_value(type) : types.raw_pointer(type);
}

std::vector<std::string> parameters_of(const Export& exported, const CSharpTypes& types, Results results) {
  const std::vector<Parameter>& parameters = exported.callable->parameters;
  const std::vector<std::size_t> order = parameter_order(*exported.callable, results);
  // A parameter can be optional only if all that follow it are.
  std::size_t required = order.size();
  while (required > 0 && types.default_value(parameters[order[required - 1]])) --required;
  std::vector<std::string> list;
  if (exported.is(Kind::global)) list.push_back("global::KernelBind.LaunchConfig " + exported.csharp_config);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t k = order[place];
    list.push_back(types.name(parameters[k]) + " " + csharp_escape(exported.csharp_parameters[k]) +
                   (place < required ? "" : " = " + types.default_value(parameters[k]).value_or("")));
  }
  if (takes_stream(exported)) list.push_back("global::KernelBind.DeviceStream? " + exported.csharp_stream + " = null");
  return list;
}

}  // namespace

Json csharp_method(const Export& exported, const CSharpTypes& types, Results results) {
  NameScope locals;
  for (const std::string& name : exported.csharp_parameters) locals.claim(name);
  locals.claim(exported.csharp_stream);
  locals.claim(exported.csharp_config);
  const std::string call = locals.claim("call");
  const std::string result = locals.claim("result");
  const Callable& callable = *exported.callable;
  const Function& function = exported.is(Kind::hand_written) ? exported.on_host : exported.on_stream;

  Json views = Json::array();
  Json textures = Json::array();
  Json reducers = Json::array();
  std::vector<std::string> returned;
  std::vector<std::string> elements;
  std::string only_type;
  std::vector<std::string> arguments;
  for (const Slot& slot : function.slots) {
    if (slot.kind == Slot::Kind::stream) arguments.push_back(call + ".Stream");
    if (slot.kind == Slot::Kind::config) arguments.push_back("&" + exported.csharp_config);
    if (slot.kind == Slot::Kind::result)
      arguments.push_back(fmt::format("({})&{}", raw_type(slot, callable, types), result));
    if (slot.parameter < 0) continue;
    const Parameter& parameter = exported.callable->parameters[slot.parameter];
    const std::string& name = exported.csharp_parameters[slot.parameter];
    if (parameter.is_texture()) {
      arguments.push_back(locals.claim(name + "Handle"));
      textures.push_back({{"name", csharp_escape(name)}, {"plain_name", name}, {"handle", arguments.back()}});
      continue;
    }
    if (slot.kind != Slot::Kind::view) {
      arguments.push_back(raw_argument(slot, parameter, csharp_escape(name)));
      continue;
    }
    const std::string native = locals.claim(name + "View");
    arguments.push_back("&" + native);
    if (parameter.is_reducer() && results == Results::returned) {
      const std::string type = types.name(parameter.type);
      const std::string local = csharp_escape(name);
      reducers.push_back({{"name", local}, {"type", type}, {"native", native}});
      returned.push_back(parameter.is_arg_reducer() ? fmt::format("({0}.Value, {0}.Index)", local) : local);
      elements.push_back((only_type = returned_type(parameter, types)) + " " + element_name(parameter));
      continue;
    }
    views.push_back({
        {"name", csharp_escape(name)},
        {"plain_name", name},
        {"rank", parameter.is_reducer() ? 1 : parameter.rank},
        {"pin", locals.claim(name + "Pin")},
        {"native", native},
    });
  }
  std::vector<std::string> names = exported.csharp_parameters;
  if (exported.is(Kind::global)) names.push_back(exported.csharp_config);
  std::string type = callable.result ? types.name(*callable.result) : "void";
  std::string value = callable.result ? result : "";
  if (!reducers.empty()) {
    type = reducers.size() == 1 ? only_type : fmt::format("({})", fmt::join(elements, ", "));
    value = reducers.size() == 1 ? returned[0] : fmt::format("({})", fmt::join(returned, ", "));
  }
  return {
      {"name", csharp_escape(results == Results::returned ? exported.method : exported.into_method)},
      {"is_hand_written", exported.is(Kind::hand_written)},
      {"type", type},
      {"result", value},
      {"textures", textures},
      {"reducers", reducers},
      {"doc", xml_doc(exported.callable->doc, facts_of(exported, results))},
      {"parameters", parameters_of(exported, types, results)},
      {"parameter_names", fmt::format("{}", fmt::join(names, ", "))},
      {"stream", takes_stream(exported) ? exported.csharp_stream : "null"},
      {"call", call},
      {"status", locals.claim("status")},
      {"views", views},
      {"symbol", csharp_escape(function.symbol)},
      {"arguments", arguments},
      {"is_long", fmt::formatted_size("{}{}", function.symbol, fmt::join(arguments, ", ")) > kLongestCall},
  };
}

Json csharp_import(const Export& exported, const Function& function, const CSharpTypes& types) {
  std::vector<std::string> parameters;
  std::vector<std::string> signature;
  std::vector<std::string> arguments;
  for (const Slot& slot : function.slots) {
    signature.push_back(raw_type(slot, *exported.callable, types));
    arguments.push_back(csharp_escape(slot.name));
    parameters.push_back(signature.back() + " " + arguments.back());
  }
  const Callable& callable = *exported.callable;
  const bool is_raw = exported.is(Kind::hand_written);
  const bool is_stdcall = !is_raw || callable.is_stdcall;
  signature.push_back(!is_raw ? "int" : callable.result ? types.raw(*callable.result) : "void");
  const char* how = is_raw                           ? "as it was written"
                    : &function == &exported.on_host ? "on dense host memory, and waits"
                                                     : "on any memory, in a stream";
  return {
      {"symbol", csharp_escape(function.symbol)},
      {"doc", xml_doc("", {fmt::format("{} {} {}.", exported.is(Kind::setter) ? "Sets" : "Runs",
                                       xml_code(callable.display_name()), how),
                           {},
                           {}})},
      {"plain_symbol", function.symbol},
      {"type", signature.back()},
      {"convention", is_stdcall ? "Winapi" : "global::System.Runtime.InteropServices.CallingConvention.Cdecl"},
      {"pointer_type",
       fmt::format("delegate* unmanaged[{}]<{}>", is_stdcall ? "Stdcall" : "Cdecl", fmt::join(signature, ", "))},
      {"arguments", fmt::format("{}", fmt::join(arguments, ", "))},
      {"parameters", parameters},
  };
}

}  // namespace kbt
