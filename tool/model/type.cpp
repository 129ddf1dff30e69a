#include "model/type.h"

#include <array>

namespace kbt {

bool is_signed_integer(Scalar scalar) {
  using enum Scalar;
  return scalar == i8 || scalar == i16 || scalar == i32 || scalar == i64 || scalar == isize;
}

bool is_half(Scalar scalar) { return scalar == Scalar::f16 || scalar == Scalar::bf16; }

std::int64_t Field::size() const {
  std::int64_t bytes = type.size;
  for (const std::int64_t length : dimensions) bytes *= length;
  return bytes;
}

std::string identity(const Type& type) {
  constexpr std::array kNames{"bool", "i8",    "u8",    "i16", "u16",  "i32", "u32", "i64",
                              "u64",  "isize", "usize", "f16", "bf16", "f32", "f64"};
  if (type.kind != Type::Kind::scalar && type.kind != Type::Kind::vector) return type.cpp;
  const std::string scalar = kNames[static_cast<std::size_t>(type.scalar)];
  return type.kind == Type::Kind::vector ? scalar + "x" + std::to_string(type.components) : scalar;
}

std::string identity(const Definition& definition) {
  std::string text = definition.name + ":" + std::to_string(definition.type.size) + "{";
  for (const Field& field : definition.fields) {
    text += identity(field.type) + " " + field.name;
    for (const std::int64_t length : field.dimensions) text += "[" + std::to_string(length) + "]";
    text += "@" + std::to_string(field.offset) + ";";
  }
  for (const Enumerator& enumerator : definition.enumerators) text += enumerator.name + "=" + enumerator.value + ";";
  return text + "}";
}

}  // namespace kbt
