#include "emit/c_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "abi/names.h"
#include "abi/type_names.h"
#include "emit/doc.h"

namespace kbt {
namespace {

// An enumerator's value as a C literal. The least int64_t has none: its magnitude is too large to be signed.
std::string literal(const std::string& value) {
  if (value == "-9223372036854775808") return "INT64_MIN";
  return value.size() < 10 ? value : value + (value[0] == '-' ? "LL" : "ULL");
}

// The padding is explicit, so that the layout does not depend on how C aligns the members.
Json fields_data(const Mirror& mirror, const Interface& interface, bool is_union) {
  const std::vector<Field>& fields = mirror.definition->fields;
  NameScope names;
  for (const std::string& name : mirror.c_members) names.claim(name);
  Json result = Json::array();
  std::int64_t end = 0;
  const auto pad_to = [&](std::int64_t offset) {
    if (offset <= end) return;
    result.push_back({{"type", "uint8_t"},
                      {"name", names.claim(fmt::format("padding{}", end))},
                      {"is_padding", true},
                      {"comment", ""},
                      {"dimensions", fmt::format("[{}]", is_union ? offset : offset - end)}});
  };

  std::vector<std::size_t> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return fields[k].offset; });
  for (const std::size_t k : order) {
    const Field& field = fields[k];
    if (field.offset < end && !is_union) {
      // This field overlaps the one before. C99 has no anonymous unions, so the header only mentions it in a comment.
      auto& text = result.back()["comment"].get_ref<std::string&>();
      text += fmt::format(" /* Overlaid by {}, at offset {}. */", mirror.c_members[k], field.offset);
      continue;
    }
    pad_to(field.offset);
    std::string dimensions;
    for (const std::int64_t length : field.dimensions) dimensions += fmt::format("[{}]", length);
    result.push_back({{"type", c_type(field.type, interface)},
                      {"name", mirror.c_members[k]},
                      {"is_padding", false},
                      {"comment", ""},
                      {"dimensions", dimensions},
                      {"offset", field.offset}});
    end = std::max(end, field.offset + field.size());
  }
  pad_to(mirror.definition->type.size);
  return result;
}

}  // namespace

std::vector<std::string> c_comment(const std::string& doc) {
  std::vector<std::string> lines;
  for (const std::string& text : plain_doc(doc)) {
    std::string& line = lines.emplace_back(lines.empty() ? "/*" : " *");
    if (!text.empty()) line += ' ';
    for (const char c : text) {
      // A space breaks up what would end the comment, nest another or make a trigraph.
      const std::string pair{line.back(), c};
      if (pair == "*/" || pair == "/*" || pair == "??") line += ' ';
      line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  if (!lines.empty()) lines.back() += " */";
  return lines;
}

Json c_type_data(const Mirror& mirror, const Interface& interface) {
  const Definition& definition = *mirror.definition;
  Json data{{"name", mirror.c_name},
            {"doc", c_comment(definition.doc)},
            {"size", definition.type.size},
            {"is_opaque", definition.type.kind == Type::Kind::opaque},
            {"is_enum", definition.type.kind == Type::Kind::enumeration}};
  if (data["is_opaque"]) return data;
  if (data["is_enum"]) {
    data["base"] = c_scalar(definition.type.scalar);
    data["enumerators"] = Json::array();
    for (std::size_t k = 0; k < definition.enumerators.size(); ++k) {
      data["enumerators"].push_back(
          {{"name", mirror.c_members[k]}, {"value", literal(definition.enumerators[k].value)}});
    }
    return data;
  }
  const bool is_union = definition.fields.size() > 1 &&
                        std::ranges::all_of(definition.fields, [](const Field& field) { return field.offset == 0; });
  data["keyword"] = is_union ? "union" : "struct";
  data["is_packed"] = std::ranges::any_of(definition.fields, [&](const Field& field) {
    return field.type.alignment > definition.type.alignment || field.offset % field.type.alignment != 0;
  });
  data["fields"] = fields_data(mirror, interface, is_union);
  return data;
}

}  // namespace kbt
