#include "abi/mirrors.h"

#include "abi/claims.h"
#include "abi/dotnet_names.h"
#include "abi/mapped_types.h"
#include "abi/type_names.h"

namespace kbt {
namespace {

Mirror make_mirror(const Definition& definition) {
  Mirror mirror{&definition, {}, pascal_case(definition.name), {}, {}};
  NameScope c_members;
  for (const Field& field : definition.fields) {
    mirror.csharp_members.push_back(pascal_case(field.name));
    mirror.c_members.push_back(c_members.claim(field.name + (is_reserved_in_c(field.name) ? "_" : "")));
  }
  for (const Enumerator& enumerator : definition.enumerators)
    mirror.csharp_members.push_back(pascal_case(enumerator.name));
  if (definition.initial_value) {
    NameScope members;
    members.claim(mirror.csharp_name);
    for (const std::string& name : mirror.csharp_members) members.claim(name);
    mirror.default_name = members.claim("Default");
  }
  return mirror;
}

void check_member_names(const Mirror& mirror, Diagnostics& diagnostics) {
  const Definition& definition = *mirror.definition;
  Claims members("C#", diagnostics);
  if (!definition.fields.empty()) members.reserve(mirror.csharp_name, "the name of its struct");
  for (const Field& field : definition.fields) members.claim(pascal_case(field.name), field.name, field.location);
  for (const Enumerator& enumerator : definition.enumerators)
    members.claim(pascal_case(enumerator.name), enumerator.name, enumerator.location);
}

void add_mirror(const Definition& definition, Interface& interface, Diagnostics& diagnostics) {
  const auto [slot, fresh] = interface.mirror_of.try_emplace(definition.type.cpp, interface.mirrors.size());
  if (fresh) return interface.mirrors.push_back(make_mirror(definition));
  Mirror& mirror = interface.mirrors[slot->second];
  const Definition& first = *mirror.definition;
  if (first.initial_value != definition.initial_value) mirror.default_name.clear();
  if (identity(first) == identity(definition) && first.type.scalar == definition.type.scalar) return;
  diagnostics
      .error(Code::name_collision, definition.location,
             "two sources define '" + definition.name + "' differently; rename one, or share a header")
      .note(first.location, "the other is declared here");
}

// This is a note and not a warning, because C# that imports only one of the two namespaces compiles.
void note_ambiguity(const Mirror& mirror, const Library& library, Diagnostics& diagnostics) {
  const std::string& name = mirror.csharp_name;
  const std::optional<std::string_view> found = dotnet_namespace_with(name);
  if (!found) return;
  const std::string other(*found);
  const std::string own = csharp_escape(library.csharp_namespace);
  const std::string message = "'" + mirror.definition->type.cpp.substr(2) + "' becomes '" + name +
                              "' in C#, which clashes with " + other + "." + name + " in a file that imports both " +
                              other + " and " + own + "; rename it, or write 'using " + name + " = " + own + "." +
                              name + ";' in that file";
  diagnostics.add({Severity::note, Code::ambiguous_name, mirror.definition->location, message, {}, {}});
}

}  // namespace

void collect_mirrors(const Library& library, Interface& interface, Diagnostics& diagnostics) {
  for (const Source& source : library.sources) {
    for (const Definition& definition : source.definitions) add_mirror(definition, interface, diagnostics);
    for (const Definition& definition : source.constants.types) add_mirror(definition, interface, diagnostics);
  }
  map_types(library, interface, diagnostics);
  Claims types("C#", diagnostics);
  types.reserve(library.csharp_class, "the class of the kernels", ", or the class with --class");
  for (const Mirror& mirror : interface.mirrors) {
    if (!mirror.is_generated) continue;
    check_member_names(mirror, diagnostics);
    if (types.claim(mirror.csharp_name, mirror.definition->type.cpp.substr(2), mirror.definition->location))
      note_ambiguity(mirror, library, diagnostics);
  }
}

void name_c_types(const Library& library, Interface& interface, NameScope& globals) {
  std::map<std::string, Type> vectors;
  const auto collect_vector = [&](const Type& type) {
    if (type.kind == Type::Kind::vector) vectors.try_emplace(vector_name(type), type);
  };
  for (Mirror& mirror : interface.mirrors) {
    mirror.c_name = globals.claim(library.name + "_" + mirror.definition->name);
    for (const Field& field : mirror.definition->fields) collect_vector(field.type);
  }
  for (Mirror& mirror : interface.mirrors) {
    for (const Enumerator& enumerator : mirror.definition->enumerators) {
      mirror.c_members.push_back(globals.claim(mirror.c_name + "_" + enumerator.name));
    }
  }
  for (const Export& entry : interface.exports) {
    for (const Parameter& parameter : entry.callable->parameters) {
      if (!parameter.is_texture()) collect_vector(parameter.type);
    }
    if (const auto& result = entry.callable->result) collect_vector(result->type);
  }
  for (const auto& [name, type] : vectors) interface.vectors.emplace(globals.claim(library.name + "_" + name), type);
}

}  // namespace kbt
