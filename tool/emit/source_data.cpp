#include "emit/source_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "abi/names.h"

namespace kbt {
namespace {

std::string cpp_type(const Parameter& parameter) {
  const std::string& type = parameter.type.cpp;
  if (!parameter.is_view()) return parameter.type.kind == Type::Kind::record ? "const " + type + "&" : type;
  return fmt::format("kb::view<{}{}{}>", parameter.is_const ? "const " : "", type,
                     parameter.rank > 1 ? fmt::format(", {}", parameter.rank) : "");
}

Json kernel_data(const Export& entry) {
  const Kernel& kernel = *entry.kernel;
  std::vector<std::string> parameters{fmt::format("kb::index<{}> kb_i", kernel.rank)};
  std::vector<std::string> arguments{"kb_i"};
  for (const Parameter& parameter : kernel.parameters) {
    const std::string& name = arguments.emplace_back(entry.on_stream.slots[arguments.size()].name);
    parameters.push_back(cpp_type(parameter) + " " + name);
  }
  const std::string prologue =
      kernel.scope + prologue_name(kernel.name) + (kernel.prologue_is_template ? kernel.template_arguments : "");
  const bool is_stacked = stacking(kernel).lanes > 0;
  const Packing packed = is_stacked ? stacking(kernel) : packing(kernel);
  return {{"id", entry.on_host.symbol},
          {"function", kernel.scope + kernel.name + kernel.template_arguments},
          {"prologue", kernel.has_prologue ? prologue : ""},
          {"parameters", fmt::to_string(fmt::join(parameters, ", "))},
          {"arguments", fmt::to_string(fmt::join(arguments, ", "))},
          {"lanes", lanes_obstacle(kernel) ? "unproven"
                    : may_alias(kernel)    ? "safe_unless_aliased"
                                           : "safe"},
          {"packing",
           {{"kind", is_stacked ? "stacked" : "packed"},
            {"lanes", packed.lanes},
            {"loads", fmt::format("{:#b}", packed.loads)},
            {"stores", fmt::format("{:#b}", packed.stores)}}}};
}

Json struct_data(const Definition& definition, const Interface& interface) {
  Json fields = Json::array();
  for (const Field& field : definition.fields) {
    if (field.is_accessible) fields.push_back({{"name", field.name}, {"offset", field.offset}});
  }
  return {{"id", interface.mirror(definition.type).c_name},
          {"cpp", definition.type.cpp},
          {"size", definition.type.size},
          {"fields", fields}};
}

}  // namespace

Json source_data(const Library& library, const Interface& interface, const Source& source, Backend backend) {
  Json kernels = Json::array();
  for (const Export& entry : interface.exports) {
    if (entry.source == &source) kernels.push_back(kernel_data(entry));
  }
  Json structs = Json::array();
  for (const Definition& definition : source.definitions) structs.push_back(struct_data(definition, interface));

  // Stems such as a-b and a_b differ only as file names.
  NameScope scopes;
  std::string scope;
  for (const Source& other : library.sources) {
    scope = scopes.claim(to_ascii_identifier(
        fmt::format("kb_{}_{}_{}", backend == Backend::cpu ? "cpu" : "cuda", library.name, other.stem)));
    if (&other == &source) break;
  }
  return {{"source", quote(source.files.front().name)},
          {"macros", library.macros},
          {"tests_ndebug", source.tests_ndebug},
          {"uses_halves", source.uses_halves},
          {"text", inline_source(source, backend, scope)},
          {"structs", structs},
          {"kernels", kernels}};
}

}  // namespace kbt
