#include "abi/exports.h"

#include <array>

#include "abi/claims.h"
#include "abi/members.h"
#include "abi/mirrors.h"
#include "abi/names.h"

namespace kbt {
namespace {

using Kind = Callable::Kind;

// The kernel's parameter types as text, such as "_cview2_f32_i32", which tells overloads apart in C. Without the
// reducers, two kernels have the same text exactly if C# sees the same parameter types.
std::string parameter_types(const Callable& callable, const Interface& interface, bool with_reducers = true) {
  std::string text;
  for (const Parameter& parameter : callable.parameters) {
    if (parameter.is_reducer() && !with_reducers) continue;
    if (parameter.is_reducer()) text += "_" + form_name(parameter);
    if (parameter.is_view()) text += parameter.is_const ? "_cview" : "_view";
    if (parameter.is_texture()) text += "_texture";
    if (parameter.rank > (parameter.is_texture() ? 0 : 1)) text += std::to_string(parameter.rank);
    if (parameter.is_texture() && parameter.form != Parameter::Form::texture) continue;
    const bool is_mirrored = interface.mirror_of.contains(parameter.type.cpp);
    const MappedType* mapped = with_reducers || parameter.is_texture() ? nullptr : interface.mapping(parameter.type);
    text += "_" + (mapped        ? mapped->csharp
                   : is_mirrored ? interface.mirror(parameter.type).definition->name
                                 : identity(parameter.type));
    text += std::string(parameter.pointers, 'p');
  }
  return text;
}

// Whether these are one kernel in a header that two sources include. It is then exported only once.
bool is_same(const Callable& a, const Callable& b) {
  return a.display_name() == b.display_name() && !a.definition.empty() && a.definition == b.definition;
}

void collect_exports(const Library& library, Interface& interface, Diagnostics& diagnostics) {
  std::set<std::string> users_methods;
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) {
      if (callable.kind != Kind::setter) users_methods.insert(pascal_case(callable.exported_name));
    }
  }
  std::map<std::string, std::size_t> overloads;
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) {
      Export entry{};
      entry.callable = &callable;
      entry.source = &source;
      entry.name = callable.exported_name;
      if (entry.is(Kind::setter) && users_methods.contains(pascal_case(entry.name))) entry.name += "_constant";
      entry.method = pascal_case(entry.name);
      const std::string key =
          entry.method + (entry.is(Kind::global) ? " config" : "") + parameter_types(callable, interface, false);
      if (callable.has_reducers()) entry.into_method = entry.method + "Into";
      while (users_methods.contains(entry.into_method) || entry.into_method == library.csharp_class)
        entry.into_method += '_';
      const auto [slot, fresh] = overloads.try_emplace(key, interface.exports.size());
      interface.export_of[&callable] = slot->second;
      if (fresh) interface.exports.push_back(entry);
      const Callable& other = *interface.exports[slot->second].callable;
      if (fresh || is_same(callable, other)) continue;
      diagnostics
          .error(Code::name_collision, callable.location,
                 "C# cannot tell '" + callable.display_name() + "' from '" + other.display_name() + "': both become '" +
                     entry.method + "', with the same parameter types; rename one of them")
          .note(other.location, "the other is declared here");
    }
  }
}

void name_for_csharp(Export& entry, const Library& library, Diagnostics& diagnostics) {
  const Callable& callable = *entry.callable;
  Claims members("C#", diagnostics);
  members.reserve(library.csharp_class, "the name of its class", ", or the class with --class");
  members.reserve("Device", "the property that gives the library's device");
  members.reserve("Native", "the class of the raw imports");
  members.claim(entry.method, callable.name, callable.location);

  Claims parameters("C#", diagnostics);
  NameScope scope;
  for (const Parameter& parameter : callable.parameters) {
    const std::string& name = entry.csharp_parameters.emplace_back(camel_case(parameter.name));
    parameters.claim(name, parameter.name, parameter.location);
    scope.claim(name);
  }
  entry.csharp_stream = scope.claim("stream");
  entry.csharp_config = scope.claim("config");
}

void make_slots(Export& entry) {
  const std::vector<Parameter>& parameters = entry.callable->parameters;
  NameScope scope;
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    // A reserved name gets a prefix. That includes names that start with kb_, which generated code uses for its locals.
    names.push_back(scope.claim(is_reserved_in_c(parameter.name) ? "the_" + parameter.name : parameter.name));
  }
  if (entry.is(Kind::hand_written)) {
    for (const std::string& name : names)
      entry.on_host.slots.push_back({Slot::Kind::raw, static_cast<int>(entry.on_host.slots.size()), name});
    return;
  }
  const auto add_to_both = [&](Slot::Kind kind, const char* name) {
    entry.on_stream.slots.push_back(entry.on_host.slots.emplace_back(Slot{kind, -1, scope.claim(name)}));
  };
  entry.on_stream.slots.push_back({Slot::Kind::stream, -1, scope.claim("stream")});
  if (entry.is(Kind::global)) add_to_both(Slot::Kind::config, "config");
  for (int k = 0; k < static_cast<int>(parameters.size()); ++k) {
    const Parameter& parameter = parameters[k];
    if (parameter.is_reducer()) continue;
    if (parameter.is_texture()) {
      entry.on_stream.slots.push_back(entry.on_host.slots.emplace_back(Slot{Slot::Kind::texture, k, names[k]}));
      continue;
    }
    const bool is_primitive =
        parameter.type.kind == Type::Kind::scalar || parameter.type.kind == Type::Kind::enumeration;
    const Slot::Kind as_value = is_primitive ? Slot::Kind::value : Slot::Kind::address;
    entry.on_stream.slots.push_back({parameter.is_view() ? Slot::Kind::view : as_value, k, names[k]});
    entry.on_host.slots.push_back({parameter.is_view() ? Slot::Kind::elements : as_value, k, names[k]});
    constexpr std::array kAxes{"_planes", "_rows", "_columns"};
    for (int axis = 3 - parameter.rank; axis < 3; ++axis) {
      entry.on_host.slots.push_back(
          {Slot::Kind::extent, k, scope.claim(names[k] + (parameter.rank == 1 ? "_length" : kAxes.at(axis)))});
    }
  }
  for (int k = 0; k < static_cast<int>(parameters.size()); ++k) {
    if (!parameters[k].is_reducer()) continue;
    entry.on_stream.slots.push_back({Slot::Kind::view, k, names[k]});
    entry.on_host.slots.push_back({Slot::Kind::reduced, k, names[k]});
  }
  if (entry.callable->result) add_to_both(Slot::Kind::result, "result");
}

void name_symbols(const Library& library, Interface& interface, NameScope& globals, Diagnostics& diagnostics) {
  std::map<std::string, int> uses;
  for (const Export& entry : interface.exports) ++uses[entry.name];
  Claims symbols("C", diagnostics);
  interface.library_symbol = globals.claim(library.name + "_kb_library");
  symbols.reserve(interface.library_symbol, "the function that describes the library");
  for (Export& entry : interface.exports) {
    const Callable& callable = *entry.callable;
    if (!is_ascii_identifier(callable.name)) {
      diagnostics.error(Code::unusable_name, callable.location,
                        "'" + callable.name +
                            "' cannot be exported on every platform; name a kernel with ASCII letters, digits and '_'");
      continue;
    }
    if (entry.is(Kind::hand_written)) {
      entry.on_host.symbol = callable.exported_name;
      entry.id = globals.claim(library.name + "_kb_" + callable.exported_name);
      symbols.claim(callable.exported_name, callable.display_name(), callable.location);
      globals.claim(callable.exported_name);
      continue;
    }
    // An instantiation's symbol always has its types, so that adding another instantiation renames nothing.
    const bool is_overloaded = uses[entry.name] > 1 || !callable.template_arguments.empty();
    const std::string symbol = to_ascii_identifier(library.name + "_" + entry.name +
                                                   (is_overloaded ? parameter_types(callable, interface) : ""));
    entry.id = entry.on_host.symbol = symbol;
    entry.on_stream.symbol = symbol + "_on";
    if (symbols.claim(symbol, callable.display_name(), callable.location))
      symbols.claim(symbol + "_on", callable.display_name(), callable.location);
    globals.claim(symbol);
    globals.claim(symbol + "_on");
  }
}

// The FNV-1a hash of all signatures, layouts and constants. They are sorted, so the sources' order does not matter.
std::uint64_t checksum(const Interface& interface) {
  std::set<std::string> parts;
  for (const Mirror& mirror : interface.mirrors) parts.insert(identity(*mirror.definition));
  for (const ConstantMember& member : interface.constants) parts.insert(member.name + member.constant->identity());
  for (const Export& entry : interface.exports) {
    std::string text = entry.on_host.symbol + parameter_types(*entry.callable, interface);
    for (const Parameter& parameter : entry.callable->parameters) text += " " + parameter.name;
    if (entry.is(Kind::global)) text += " config";
    if (const std::optional<Parameter>& result = entry.callable->result)
      text += " -> " + identity(result->type) + std::string(result->pointers, '*');
    parts.insert(text);
  }
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string& part : parts) {
    for (const char c : part + "\n") hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return hash;
}

}  // namespace

Interface make_interface(const Library& library, Diagnostics& diagnostics) {
  Interface interface;
  collect_mirrors(library, interface, diagnostics);
  collect_exports(library, interface, diagnostics);
  for (Export& entry : interface.exports) {
    name_for_csharp(entry, library, diagnostics);
    make_slots(entry);
  }
  collect_constants(library, interface, diagnostics);
  NameScope globals;
  name_symbols(library, interface, globals, diagnostics);
  interface.checksum_macro = globals.claim(library.name + "_KB_CHECKSUM");
  name_c_types(library, interface, globals);
  interface.checksum = checksum(interface);
  return interface;
}

}  // namespace kbt
