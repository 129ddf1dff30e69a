#include "emit/csharp_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "abi/names.h"
#include "abi/type_names.h"
#include "emit/doc.h"

namespace kbt {
namespace {

template <class Real>
std::string real_text(Real value) {
  return std::isnan(value) ? "nan" : fmt::format("{}", value);
}

// A scalar or an enum in the form of Parameter::default_value.
std::string number_text(const Type& type, std::span<const std::uint8_t> memory) {
  std::uint64_t bits = 0;
  for (std::int64_t k = 0; k < type.size; ++k) bits |= std::uint64_t{memory[k]} << (8 * k);
  if (type.scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  if (type.scalar == Scalar::f32) return real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  if (type.scalar == Scalar::f64) return real_text(std::bit_cast<double>(bits));
  const std::int64_t unused = 64 - (8 * type.size);
  return is_signed_integer(type.scalar) ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                                        : std::to_string(bits);
}

bool is_number(const Type& type) {
  return type.kind == Type::Kind::enumeration || (type.kind == Type::Kind::scalar && !is_half(type.scalar));
}

// All but printable ASCII is escaped, because C# also ends a line at some other characters.
std::string string_literal(const Bytes& utf8) {
  std::string text = "\"";
  for (std::size_t k = 0; k < utf8.size();) {
    const int lead = std::countl_one(utf8[k]);
    std::uint32_t code = utf8[k++] & (0x7FU >> lead);
    for (int more = 1; more < lead; ++more) code = code << 6 | (utf8[k++] & 0x3FU);
    if (code == '"' || code == '\\') text += '\\';
    text += code >= ' ' && code <= '~' ? std::string(1, static_cast<char>(code))
            : code <= 0xFFFF           ? fmt::format("\\u{:04X}", code)
                                       : fmt::format("\\U{:08X}", code);
  }
  return text + '"';
}

bool has_overlapping_fields(const Definition& definition) {
  std::int64_t end = 0;
  for (const Field& field : definition.fields) {
    if (field.offset < end) return true;
    end = field.offset + field.size();
  }
  return false;
}

}  // namespace

std::string CSharpValues::from_bytes(const Type& type, Memory memory) {
  reads_bytes_ = true;
  return fmt::format("global::{}.kb_read<{}>(new byte[] {{ {:#04x} }})",
                     csharp_escape(library_.csharp_namespace + "." + library_.csharp_class), types_.name(type),
                     fmt::join(memory.first(type.size), ", "));
}

std::string CSharpValues::expression(const Type& type, Memory memory) {
  if (is_number(type)) {
    const std::string number = number_text(type, memory);
    return types_.constant(type, number).value_or(fmt::format("unchecked(({})({}))", types_.name(type), number));
  }
  // A type that we do not generate may have no constructor or field that we can name.
  if (type.kind == Type::Kind::scalar || interface_.mapping(type) || is_indexed(type)) return from_bytes(type, memory);
  if (type.kind == Type::Kind::record) return object(interface_.mirror(type), memory);
  const Type component{Type::Kind::scalar, type.scalar, 1, "", type.size / type.components, 1};
  std::vector<std::string> parts;
  parts.reserve(type.components);
  for (int k = 0; k < type.components; ++k) parts.push_back(expression(component, memory.subspan(k * component.size)));
  return fmt::format("new {}({})", types_.name(type), fmt::join(parts, ", "));
}

std::string CSharpValues::elements(const Type& type, std::span<const std::int64_t> dimensions, Memory memory) {
  if (dimensions.empty()) return expression(type, memory);
  const std::size_t stride = memory.size() / dimensions.front();
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < memory.size(); at += stride)
    parts.push_back(elements(type, dimensions.subspan(1), memory.subspan(at, stride)));
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string CSharpValues::array(const Field& field, Memory memory) {
  return fmt::format("new {}[{}] {}", types_.name(field.type), std::string(field.dimensions.size() - 1, ','),
                     elements(field.type, field.dimensions, memory.first(field.size())));
}

std::string CSharpValues::object(const Mirror& mirror, Memory memory) {
  const Definition& definition = *mirror.definition;
  if (has_overlapping_fields(definition)) return from_bytes(definition.type, memory);
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < definition.fields.size(); ++k) {
    const Field& field = definition.fields[k];
    const Memory own = memory.subspan(field.offset, field.size());
    if (std::ranges::all_of(own, [](std::uint8_t byte) { return byte == 0; })) continue;
    parts.push_back(csharp_escape(mirror.csharp_members[k]) + " = " +
                    (field.dimensions.empty() ? expression(field.type, own) : array(field, own)));
  }
  if (parts.empty()) return fmt::format("default({})", types_.name(definition.type));
  return fmt::format("new {} {{ {} }}", types_.name(definition.type), fmt::join(parts, ", "));
}

Json CSharpValues::constant(const ConstantMember& member) {
  const Constant& constant = *member.constant;
  const Field& field = constant.declaration;
  Json data{{"name", csharp_escape(member.name)},
            {"hides", hides_member_of_object(member.name)},
            {"doc", xml_doc(field.doc, {fmt::format("The C++ constant {}.", xml_code(constant.cpp)), {}, {}})},
            {"is_const", constant.is_text}};
  if (constant.is_text) {
    data["type"] = "string";
    data["value"] = string_literal(constant.value);
  } else if (field.dimensions.empty()) {
    data["is_const"] = is_number(field.type) && types_.constant(field.type, number_text(field.type, constant.value));
    data["type"] = types_.name(field.type);
    data["value"] = expression(field.type, constant.value);
  } else {
    const std::string element = types_.name(field.type);
    data["type"] = field.dimensions.size() == 1
                       ? fmt::format("global::System.ReadOnlySpan<{}>", element)
                       : fmt::format("{}[{}]", element, std::string(field.dimensions.size() - 1, ','));
    data["value"] = array(field, constant.value);
  }
  return data;
}

Json CSharpValues::initial_value(const Mirror& mirror) {
  const std::optional<Bytes>& value = mirror.definition->initial_value;
  if (mirror.default_name.empty() || !value) return nullptr;
  return {{"name", mirror.default_name}, {"value", object(mirror, *value)}};
}

}  // namespace kbt
