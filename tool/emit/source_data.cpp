#include "emit/source_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "abi/names.h"

namespace kbt {
namespace {

std::string cpp_type(const Parameter& parameter) {
  const std::string& type = parameter.type.cpp;
  const std::string rank = parameter.rank > 1 ? fmt::format(", {}", parameter.rank) : "";
  if (parameter.is_arg_reducer()) return fmt::format("kb::{}{}&", form_name(parameter), type.substr(type.find('<')));
  if (parameter.is_view() && !parameter.is_bins())
    return fmt::format("kb::view<{}{}{}>", parameter.is_const ? "const " : "", type, rank);
  if (parameter.form == Parameter::Form::plain)
    return parameter.type.kind == Type::Kind::record ? "const " + type + "&" : type;
  return fmt::format("kb::{}<{}{}>{}", form_name(parameter), type, rank, parameter.is_reducer() ? "&" : "");
}

// As a template argument.
std::string address(const Callable& callable) {
  if (callable.pointer_type.empty()) return callable.cpp_name();
  return fmt::format("static_cast<{}>({})", callable.pointer_type, callable.cpp_name());
}

Json function_data(const Export& entry) {
  const char* code = entry.is(Callable::Kind::global) ? "bound"
                     : entry.is(Callable::Kind::host) ? "host"
                                                      : "hand_written";
  return {{"id", entry.id}, {"code", entry.callable->is_amp ? "amp" : code}, {"address", address(*entry.callable)}};
}

Json entry_data(const Export& entry) {
  const Callable& callable = *entry.callable;
  std::vector<std::string> parameters{fmt::format("kb::index<{}> kb_i", callable.rank)};
  std::vector<std::string> arguments{"kb_i"};
  for (const Parameter& parameter : callable.parameters) {
    const auto slot =
        std::ranges::find(entry.on_stream.slots, &parameter - callable.parameters.data(), &Slot::parameter);
    const std::string& name = arguments.emplace_back(slot->name);
    parameters.push_back(cpp_type(parameter) + " " + name);
  }
  const std::string prologue = callable.scope + prologue_name(callable.name) +
                               (callable.prologue_is_template ? callable.template_arguments : "");
  const bool is_stacked = stacking(callable).indices > 0;
  const Packing packed = is_stacked ? stacking(callable) : packing(callable);
  return {{"id", entry.id},
          {"function", callable.cpp_name()},
          {"prologue", callable.has_prologue ? prologue : ""},
          {"parameters", fmt::to_string(fmt::join(parameters, ", "))},
          {"arguments", fmt::to_string(fmt::join(arguments, ", "))},
          {"lanes", omp_simd_obstacle(callable)                      ? "unproven"
                    : may_alias(callable) || callable.is_from_csharp ? "safe_unless_aliased"
                                                                     : "safe"},
          {"packing",
           {{"kind", is_stacked ? "stacked" : "packed"},
            {"indices", packed.indices},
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

bool can_be_launched(const Source& source, const Callable& callable) {
  return callable.kind == Callable::Kind::index &&
         std::ranges::count(source.callables, Callable::Kind::host, &Callable::kind) > 0;
}

std::string writer_name(const Library& library, const Interface& interface, const Source& source,
                        const Callable& setter) {
  return fmt::format("{}_kb_{}", interface.exported(setter).id, &source - library.sources.data());
}

Json source_data(const Library& library, const Interface& interface, const Source& source, Backend backend) {
  Json kernels = Json::array();
  Json functions = Json::array();
  Json constants = Json::array();
  Json launched = Json::array();
  const bool is_cpu = backend == Backend::cpu;
  for (const Callable& callable : source.callables) {
    const Export& entry = interface.exported(callable);
    if (is_cpu && callable.gpu_only) continue;
    if (can_be_launched(source, callable)) launched.push_back({{"id", entry.id}, {"address", address(callable)}});
    if (entry.is(Callable::Kind::setter)) {
      constants.push_back({{"writer", writer_name(library, interface, source, callable)}, {"name", address(callable)}});
    } else if (entry.callable == &callable) {
      entry.is(Callable::Kind::index) ? kernels.push_back(entry_data(entry))
                                      : functions.push_back(function_data(entry));
    }
  }
  Json structs = Json::array();
  for (const Definition& definition : source.definitions) {
    if (definition.type.kind == Type::Kind::opaque || (is_cpu && source.gpu_only_types.contains(definition.type.cpp)))
      continue;
    structs.push_back(struct_data(definition, interface));
  }

  // Stems such as a-b and a_b differ only as file names.
  NameScope scopes;
  std::string scope;
  for (const Source& other : library.sources) {
    scope = scopes.claim(
        to_ascii_identifier(fmt::format("kb_{}_{}_{}", is_cpu ? "cpu" : "cuda", library.name, other.stem)));
    if (&other == &library.sources[source.group]) break;
  }
  std::vector<std::string> macros = source.macros;
  macros.insert(macros.end(), library.macros.begin(), library.macros.end());
  const bool has_private_copies = is_cpu && std::ranges::any_of(source.files, [](const SourceFile& file) {
                                    return !file.spans_of<edit::PrivateCopy>().empty();
                                  });
  return {{"source", quote(source.files.front().name)},
          {"joined_into", source.joined_into.empty() ? "" : quote(source.joined_into + (is_cpu ? ".g.cpp" : ".g.cu"))},
          {"macros", macros},
          {"is_microsoft", source.is_microsoft},
          {"has_old_cuda", source.has_old_cuda},
          {"is_host_only", !is_cpu && !source.symbols.has_device_code && source.callables.empty()},
          {"private_tag", has_private_copies ? fmt::format("kb_{}", &source - library.sources.data()) : ""},
          {"has_dll_main", source.dll_main >= 0 && (!is_cpu || source.has_dll_main_for_cpu)},
          {"tests_ndebug", source.tests_ndebug},
          {"needs_amp_header", source.needs_amp_header},
          {"needs_sized_integers", source.needs_sized_integers},
          {"uses_halves", source.uses_halves},
          {"text", inline_source(source, backend, scope)},
          {"structs", structs},
          {"backend", is_cpu ? "cpu" : "cuda"},
          {"has_host_code", source.has_host_code},
          {"is_cuda", source.is_cuda},
          {"kernels", kernels},
          {"functions", functions},
          {"constants", constants},
          {"launched", launched}};
}

}  // namespace kbt
