#include "emit/c_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "abi/names.h"
#include "abi/type_names.h"
#include "emit/doc.h"
#include "rewrite/inline_source.h"

namespace kbt {
namespace {

// The oldest runtime that generated code needs.
constexpr int kAbiVersion = 1;

std::string join(const std::vector<std::string>& parts, std::string_view separator, std::string_view none) {
  return parts.empty() ? std::string(none) : fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::string> comment(const std::string& doc) {
  std::vector<std::string> lines;
  for (const std::string& text : plain_doc(doc)) {
    std::string& line = lines.emplace_back(lines.empty() ? "/*" : " *");
    if (!text.empty()) line += ' ';
    for (const char c : text) {
      // Comment markers and trigraphs are broken up.
      const std::string pair{line.back(), c};
      if (pair == "*/" || pair == "/*" || pair == "??") line += ' ';
      line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  if (!lines.empty()) lines.back() += " */";
  return lines;
}

// The negation of a literal that is too large would be unsigned.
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
      // C99 has no anonymous unions.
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

Json type_data(const Mirror& mirror, const Interface& interface) {
  const Definition& definition = *mirror.definition;
  Json data{{"name", mirror.c_name},
            {"doc", comment(definition.doc)},
            {"size", definition.type.size},
            {"is_enum", definition.type.kind == Type::Kind::enumeration}};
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

Json function_data(const Function& function, const Kernel& kernel, const Interface& interface) {
  std::vector<std::string> parameters;
  parameters.reserve(function.slots.size());
  for (const Slot& slot : function.slots) parameters.push_back(c_type(slot, kernel, interface) + " " + slot.name);
  return {{"symbol", function.symbol}, {"parameters", join(parameters, ", ", "void")}};
}

std::string flags(std::initializer_list<std::pair<bool, const char*>> candidates) {
  std::vector<std::string> names;
  for (const auto& [is_set, name] : candidates) {
    if (is_set) names.emplace_back(name);
  }
  return join(names, " | ", "0");
}

Json parameter_data(const Parameter& parameter, ShapeRule rule) {
  const ViewUse& use = parameter.use;
  const bool is_pointer_sized = parameter.type.kind == Type::Kind::scalar &&
                                (parameter.type.scalar == Scalar::isize || parameter.type.scalar == Scalar::usize);
  return {{"name", quote(parameter.name)},
          {"rank", parameter.rank},
          {"size", is_pointer_sized ? "sizeof(void*)" : std::to_string(parameter.type.size)},
          {"alignment", is_pointer_sized ? "alignof(void*)" : std::to_string(parameter.type.alignment)},
          {"flags", flags({{use.written, "KB_VIEW_WRITTEN"},
                           {use.is_elementwise(), "KB_VIEW_ELEMENTWISE"},
                           {use.is_overwritten(), "KB_VIEW_OVERWRITTEN"},
                           {use.discarded, "KB_VIEW_DISCARDED"},
                           {rule == ShapeRule::is_range, "KB_VIEW_IS_RANGE"},
                           {rule == ShapeRule::covers_range, "KB_VIEW_COVERS_RANGE"},
                           {use.needs_dense, "KB_VIEW_DENSE"},
                           {parameter.is_view() && !use.touched, "KB_VIEW_SHAPE_ONLY"}})}};
}

// How the host form calls the queued one, and how that calls the runtime.
void add_calls(Json& data, const Export& entry) {
  data["host_views"] = Json::array();
  data["bools"] = Json::array();
  std::vector<std::string> forwarded{"nullptr"};
  std::vector<std::string> arguments;
  for (const Slot& slot : entry.on_host.slots) {
    if (slot.kind == Slot::Kind::extent) {
      data["host_views"].back()["arguments"].get_ref<std::string&>() += ", " + slot.name;
      continue;
    }
    const bool is_view = slot.kind == Slot::Kind::elements;
    const Type& type = entry.kernel->parameters[slot.parameter].type;
    if (is_view) data["host_views"].push_back({{"name", "kb_view_" + slot.name}, {"arguments", slot.name}});
    if (slot.kind == Slot::Kind::value && type.scalar == Scalar::boolean) data["bools"].push_back(slot.name);
    forwarded.push_back((is_view ? "&kb_view_" : "") + slot.name);
    arguments.push_back((slot.kind == Slot::Kind::value ? "&" : "") + slot.name);
  }
  data["stream"] = entry.on_stream.slots.front().name;
  data["forwarded"] = join(forwarded, ", ", "");
  data["arguments"] = join(arguments, ", ", "nullptr");
}

Json export_data(const Export& entry, const Interface& interface) {
  const Kernel& kernel = *entry.kernel;
  Json data{{"id", entry.on_host.symbol},
            {"name", quote(kernel.name)},
            {"rank", kernel.rank},
            {"doc", comment(kernel.doc)},
            {"flags", flags({{kernel.has_loop.has_value(), "KB_KERNEL_HAS_LOOPS"},
                             {kernel.uses_position, "KB_KERNEL_USES_POSITION"},
                             {kernel.prints, "KB_KERNEL_PRINTS"}})},
            {"on_host", function_data(entry.on_host, kernel, interface)},
            {"on_stream", function_data(entry.on_stream, kernel, interface)},
            {"parameters", Json::array()},
            {"requirements", Json::array()}};
  const std::vector<ShapeRule> rules = shape_rules(kernel);
  for (std::size_t k = 0; k < rules.size(); ++k)
    data["parameters"].push_back(parameter_data(kernel.parameters[k], rules[k]));
  for (const Requirement& requirement : kernel.requirements) {
    data["requirements"].push_back({{"text", quote(requirement.text)}, {"parameter", requirement.parameter}});
  }
  add_calls(data, entry);
  return data;
}

}  // namespace

Json c_data(const Library& library, const Interface& interface) {
  Json data{{"name", library.name},
            {"header", quote(library.name + ".g.h")},
            {"guard", "KB_" + library.name + "_G_H"},
            {"abi_version", kAbiVersion},
            {"checksum", fmt::format("{:#018x}", interface.checksum)},
            {"checksum_macro", interface.checksum_macro},
            {"library_symbol", interface.library_symbol},
            {"vectors", Json::array()},
            {"types", Json::array()},
            {"exports", Json::array()}};
  for (const auto& [name, type] : interface.vectors) {
    const std::string fields = std::string("x, y, z, w").substr(0, type.components * 3 - 2);
    data["vectors"].push_back({{"name", name}, {"component", c_scalar(type.scalar)}, {"fields", fields}});
  }
  for (const Mirror& mirror : interface.mirrors) data["types"].push_back(type_data(mirror, interface));
  for (const Export& entry : interface.exports) data["exports"].push_back(export_data(entry, interface));
  return data;
}

}  // namespace kbt
