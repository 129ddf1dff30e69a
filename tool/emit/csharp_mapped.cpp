#include "emit/csharp_mapped.h"

#include <fmt/format.h>

namespace kbt {
namespace {

// An integer of a pointer's size goes by its width, so that a size_t fits both nuint and ulong.
std::string described_scalar(Scalar scalar, std::int64_t size) {
  if (is_half(scalar)) return scalar == Scalar::f16 ? "Half" : "BFloat16";
  if (scalar == Scalar::isize) return size == 4 ? "int" : "long";
  if (scalar == Scalar::usize) return size == 4 ? "uint" : "ulong";
  return csharp_scalar(scalar);
}

// Adds a line "offset type count path" for each number or array of numbers in the field. An enum's line goes on with
// its enumerators, as "name=value".
void describe_numbers(const Field& field, const Interface& interface, std::vector<std::string>& lines) {
  const Type& type = field.type;
  const std::int64_t count = field.size() / type.size;
  if (type.kind == Type::Kind::scalar || type.kind == Type::Kind::enumeration) {
    std::string& line = lines.emplace_back(
        fmt::format("{} {} {} {}", field.offset, described_scalar(type.scalar, type.size), count, field.name));
    if (type.kind == Type::Kind::scalar) return;
    for (const Enumerator& enumerator : interface.mirror(type).definition->enumerators)
      line += fmt::format(" {}={}", enumerator.name, enumerator.value);
    return;
  }
  std::vector<Field> parts;
  if (type.kind == Type::Kind::record) parts = interface.mirror(type).definition->fields;
  for (int k = 0; type.kind == Type::Kind::vector && k < type.components; ++k) {
    const std::int64_t size = type.size / type.components;
    parts.push_back(
        {std::string(1, "xyzw"[k]), {Type::Kind::scalar, type.scalar, 1, "", size, 1}, {}, k * size, true, "", {}});
  }
  for (std::int64_t k = 0; k < count; ++k) {
    const std::string path = field.dimensions.empty() ? field.name : fmt::format("{}[{}]", field.name, k);
    for (Field part : parts) {
      if (!path.empty()) part.name = path + "." + part.name;
      part.offset += field.offset + (k * type.size);
      describe_numbers(part, interface, lines);
    }
  }
}

}  // namespace

Json csharp_mapped(const MappedType& mapped, const Interface& interface, const CSharpTypes& types) {
  std::vector<std::string> lines;
  describe_numbers({"", mapped.type, {}, 0, true, "", {}}, interface, lines);
  return {{"type", types.name(mapped.type)}, {"cpp", mapped.cpp}, {"size", mapped.type.size}, {"fields", lines}};
}

}  // namespace kbt
