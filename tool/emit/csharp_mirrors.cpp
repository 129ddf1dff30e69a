#include "emit/csharp_mirrors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "abi/names.h"
#include "emit/doc.h"

namespace kbt {
namespace {

std::vector<std::string> describe(const std::string& doc, std::string_view kind, std::string_view cpp) {
  if (cpp.starts_with("::")) cpp.remove_prefix(2);
  return xml_doc(doc, {fmt::format("The C++ {} {}.", kind, xml_code(cpp)), {}, {}});
}

Json array_type(const Field& field, const std::string& name, const CSharpTypes& types) {
  const std::int64_t length = field.size() / field.type.size;
  std::int64_t stride = length;
  const std::size_t rank = field.dimensions.size();
  std::vector<std::string> indices;
  std::vector<std::string> terms;
  std::vector<std::string> tests;
  std::vector<std::string> mismatches;
  for (const std::int64_t extent : field.dimensions) {
    const std::string& index = indices.emplace_back(rank == 1 ? "index" : fmt::format("i{}", indices.size()));
    stride /= extent;
    terms.push_back(stride == 1 ? index : fmt::format("{} * {}", index, stride));
    mismatches.push_back(fmt::format("array.GetLength({}) != {}", mismatches.size(), extent));
    tests.push_back(fmt::format("{} is >= 0 and < {}", index, extent));
  }
  return {
      {"name", name},
      {"element", types.name(field.type)},
      {"bytes", field.size()},
      {"length", length},
      {"other_shape", fmt::format("{}", fmt::join(mismatches, " || "))},
      {"is_flat", rank == 1},
      {"shape", fmt::format("{}", fmt::join(field.dimensions, ", "))},
      {"managed", fmt::format("{}[{}]", types.name(field.type), std::string(rank - 1, ','))},
      {"parameters", fmt::format("int {}", fmt::join(indices, ", int "))},
      {"arguments", fmt::format("{}", fmt::join(indices, ", "))},
      {"in_range", fmt::format("{}", fmt::join(tests, " && "))},
      {"position", fmt::format("{}", fmt::join(terms, " + "))},
  };
}

}  // namespace

Json csharp_struct(const Mirror& mirror, const CSharpTypes& types) {
  const Definition& definition = *mirror.definition;
  std::set<std::string> taken(mirror.csharp_members.begin(), mirror.csharp_members.end());
  taken.insert("ToArray");  // An array type has this method, and C# forbids a member named like its type.
  Json fields = Json::array();
  Json arrays = Json::array();
  for (std::size_t k = 0; k < definition.fields.size(); ++k) {
    const Field& field = definition.fields[k];
    const std::string& name = mirror.csharp_members[k];
    std::string type = types.name(field.type);
    if (!field.dimensions.empty()) {
      type = name + "Array";
      while (types.is_taken(type) || !taken.insert(type).second) type += '_';
      arrays.push_back(array_type(field, type, types));
      arrays.back()["field"] = csharp_escape(name);
    }
    fields.push_back({
        {"name", csharp_escape(name)},
        {"type", type},
        {"offset", field.offset},
        {"is_bool", type == "bool"},
        {"hides", hides_member_of_object(name)},
        {"doc", describe(field.doc, "field", field.name)},
    });
  }
  return {
      {"name", csharp_escape(mirror.csharp_name)},
      {"type", types.name(definition.type)},
      {"size", definition.type.size},
      {"alignment", definition.type.alignment},
      {"fields", fields},
      {"arrays", arrays},
      {"doc", describe(definition.doc, "struct", definition.type.cpp)},
  };
}

Json csharp_handle(const Mirror& mirror) {
  const Definition& definition = *mirror.definition;
  return {{"name", csharp_escape(mirror.csharp_name)},
          {"address", mirror.csharp_name == "Address" ? "Address_" : "Address"},
          {"doc", describe(definition.doc, "pointer to", definition.type.cpp)}};
}

Json csharp_enum(const Mirror& mirror) {
  const Definition& definition = *mirror.definition;
  Json members = Json::array();
  for (std::size_t k = 0; k < definition.enumerators.size(); ++k) {
    const Enumerator& enumerator = definition.enumerators[k];
    members.push_back({
        {"name", csharp_escape(mirror.csharp_members[k])},
        {"value", enumerator.value},
        {"doc", describe(enumerator.doc, "enumerator", enumerator.name)},
    });
  }
  return {
      {"name", csharp_escape(mirror.csharp_name)},
      {"base", csharp_scalar(definition.type.scalar)},
      {"members", members},
      {"doc", describe(definition.doc, "enum", definition.type.cpp)},
  };
}

}  // namespace kbt
