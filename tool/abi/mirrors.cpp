#include "abi/mirrors.h"

#include "abi/claims.h"
#include "abi/dotnet_names.h"
#include "abi/type_names.h"

namespace kbt {
namespace {

Mirror make_mirror(const Definition& definition, Diagnostics& diagnostics) {
  Mirror mirror{&definition, {}, pascal_case(definition.name), {}, {}};
  Claims members("C#", diagnostics);
  NameScope c_members;
  if (!definition.fields.empty()) members.reserve(mirror.csharp_name, "the name of its struct");
  for (const Field& field : definition.fields) {
    members.claim(mirror.csharp_members.emplace_back(pascal_case(field.name)), field.name, field.location);
    mirror.c_members.push_back(c_members.claim(field.name + (is_reserved_in_c(field.name) ? "_" : "")));
  }
  for (const Enumerator& enumerator : definition.enumerators) {
    members.claim(mirror.csharp_members.emplace_back(pascal_case(enumerator.name)), enumerator.name,
                  enumerator.location);
  }
  return mirror;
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
  Claims types("C#", diagnostics);
  types.reserve(library.csharp_class, "the class of the kernels", ", or the class with --class");
  for (const Source& source : library.sources) {
    for (const Definition& definition : source.definitions) {
      const auto [slot, fresh] = interface.mirror_of.try_emplace(definition.type.cpp, interface.mirrors.size());
      if (fresh) {
        const Mirror& mirror = interface.mirrors.emplace_back(make_mirror(definition, diagnostics));
        if (types.claim(mirror.csharp_name, definition.type.cpp.substr(2), definition.location))
          note_ambiguity(mirror, library, diagnostics);
        continue;
      }
      const Definition& first = *interface.mirrors[slot->second].definition;
      if (identity(first) == identity(definition) && first.type.scalar == definition.type.scalar) continue;
      diagnostics
          .error(Code::name_collision, definition.location,
                 "two sources define '" + definition.name + "' differently; rename one, or share a header")
          .note(first.location, "the other is declared here");
    }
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
