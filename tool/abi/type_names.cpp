#include "abi/type_names.h"

#include <array>

namespace kbt {

bool is_indexed(const Type& type) { return type.cpp.starts_with("::kb::indexed<"); }

std::string c_scalar(Scalar scalar) {
  constexpr std::array kNames{"uint8_t",   "int8_t",   "uint8_t",  "int16_t",  "uint16_t",
                              "int32_t",   "uint32_t", "int64_t",  "uint64_t", "intptr_t",
                              "uintptr_t", "uint16_t", "uint16_t", "float",    "double"};
  return kNames.at(static_cast<std::size_t>(scalar));
}

std::string vector_name(const Type& vector) {
  constexpr std::array kNames{"bool",      "char",   "uchar",   "short", "ushort",   "int",   "uint",  "longlong",
                              "ulonglong", "intptr", "uintptr", "half",  "bfloat16", "float", "double"};
  return kNames.at(static_cast<std::size_t>(vector.scalar)) + std::to_string(vector.components);
}

std::string c_type(const Type& type, const Interface& interface) {
  if (type.kind == Type::Kind::scalar) return c_scalar(type.scalar);
  if (type.kind == Type::Kind::untyped) return "void";
  if (type.kind != Type::Kind::vector) return interface.mirror(type).c_name;
  for (const auto& [name, vector] : interface.vectors) {
    if (identity(vector) == identity(type)) return name;
  }
  return {};
}

std::string c_type(const Parameter& parameter, const Interface& interface) {
  return (parameter.is_const ? "const " : "") + c_type(parameter.type, interface) +
         std::string(parameter.pointers, '*');
}

std::string c_type(const Slot& slot, const Callable& callable, const Interface& interface) {
  if (slot.kind == Slot::Kind::stream) return "kb_stream*";
  if (slot.kind == Slot::Kind::view) return "const kb_view*";
  if (slot.kind == Slot::Kind::texture) return "kb_texture*";
  if (slot.kind == Slot::Kind::extent) return "int64_t";
  if (slot.kind == Slot::Kind::config) return "const kb_launch_config*";
  if (slot.kind == Slot::Kind::result) return callable.result ? c_type(callable.result->type, interface) + "*" : "";
  const Parameter& parameter = callable.parameters[slot.parameter];
  if (slot.kind == Slot::Kind::raw) return c_type(parameter, interface);
  std::string type = c_type(parameter.type, interface);
  if (slot.kind == Slot::Kind::value) return type;
  return (slot.kind == Slot::Kind::address || parameter.is_const ? "const " : "") + type + "*";
}

}  // namespace kbt
