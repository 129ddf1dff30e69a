#include "abi/mapped_types.h"

#include <ranges>

#include "abi/type_names.h"

namespace kbt {
namespace {

bool is_definition_named(const Definition& definition, const std::string& name) {
  std::string cpp = definition.type.cpp;
  std::erase(cpp, ' ');
  return name.starts_with("::") ? cpp == name : cpp.ends_with("::" + name);
}

// The types that a name on the command line may mean, by their identities.
std::map<std::string, Type> meanings_of(const std::string& name, const Library& library, const Interface& interface) {
  std::map<std::string, Type> types;
  for (const Mirror& mirror : interface.mirrors) {
    if (is_definition_named(*mirror.definition, name))
      types.emplace(identity(mirror.definition->type), mirror.definition->type);
  }
  for (const Source& source : library.sources) {
    for (const auto& [alias, type] : source.type_aliases) {
      const bool is_mirrored = type.kind == Type::Kind::record || type.kind == Type::Kind::enumeration;
      if (alias == name && (!is_mirrored || interface.mirror_of.contains(type.cpp)))
        types.emplace(identity(type), type);
    }
  }
  return types;
}

std::string shown_name(const Type& type) {
  return type.kind == Type::Kind::vector ? vector_name(type) : type.cpp.substr(type.cpp.starts_with("::") ? 2 : 0);
}

void map_type(const std::string& name, const std::string& csharp, const Library& library, Interface& interface,
              Diagnostics& diagnostics) {
  const std::map<std::string, Type> types = meanings_of(name, library, interface);
  const std::string start = "--map-type cannot map '" + name + "': ";
  if (types.empty()) {
    diagnostics.error(Code::unknown_name, {}, start + "no export or constant uses a struct or an enum of that name");
    return;
  }
  const auto& [key, type] = *types.begin();
  const Location place = interface.mirror_of.contains(key) ? interface.mirror(type).definition->location : Location();
  if (types.size() > 1) {
    diagnostics.error(Code::name_collision, place,
                      start + "it could be '" + shown_name(type) + "' or '" + shown_name(types.rbegin()->second) +
                          "'; write its namespace too, starting with '::'");
  } else if (type.kind == Type::Kind::scalar) {
    diagnostics.error(Code::unsupported_type, place, start + "it is a number; wrap it in a struct, and map that");
  } else if (type.kind == Type::Kind::opaque) {
    diagnostics.error(Code::unsupported_type, place,
                      start + "C# holds it by a handle, because its fields are unknown or cannot be passed");
  } else if (const MappedType& first = interface.mapped.try_emplace(key, type, name, csharp).first->second;
             first.csharp != csharp) {
    diagnostics.error(Code::name_collision, place,
                      start + "it is '" + first.cpp + "', which is mapped to '" + first.csharp + "'; remove one");
  }
}

void add_types_of(const Parameter& parameter, std::set<std::string>& types) {
  types.insert(identity(parameter.type));
  if (!parameter.callback) return;
  for (const Parameter& inner : parameter.callback->parameters) add_types_of(inner, types);
  for (const Parameter& inner : parameter.callback->result) add_types_of(inner, types);
}

// The types that the members of the C# class name, and the enums that --constant selects.
std::set<std::string> types_of_members(const Library& library) {
  std::set<std::string> types;
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) {
      for (const Parameter& parameter : callable.parameters) add_types_of(parameter, types);
      if (const std::optional<Parameter>& result = callable.result) add_types_of(*result, types);
    }
    for (const Constant& constant : source.constants.values) types.insert(identity(constant.declaration.type));
    types.insert(source.constants.enums.begin(), source.constants.enums.end());
  }
  return types;
}

}  // namespace

void map_types(const Library& library, Interface& interface, Diagnostics& diagnostics) {
  // After an error, the exports that use a type may be missing.
  const bool is_complete = diagnostics.error_count() == 0;
  Diagnostics ignored;
  for (const auto& [name, csharp] : library.mapped_types)
    map_type(name, csharp, library, interface, is_complete ? diagnostics : ignored);

  // The user has a type for each field of a mapped struct, and a generated one could take its name.
  std::set<std::string> needed = types_of_members(library);
  std::set<std::string> parts;
  for (Mirror& mirror : std::views::reverse(interface.mirrors)) {
    const Type& type = mirror.definition->type;
    mirror.is_generated = !interface.mapping(type) && (needed.contains(type.cpp) || !parts.contains(type.cpp));
    for (const Field& field : mirror.definition->fields) (mirror.is_generated ? needed : parts).insert(field.type.cpp);
  }
}

}  // namespace kbt
