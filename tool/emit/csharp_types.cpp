#include "emit/csharp_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "abi/names.h"
#include "abi/type_names.h"

namespace kbt {
namespace {

struct ScalarNames {
  const char* keyword;  // For a 16-bit float, the integer that holds its bits.
  const char* vector;   // The name of its vector types, without the number of components.
};

// Indexed by Scalar.
constexpr std::array<ScalarNames, 15> kScalars{{
    {"bool", nullptr},
    {"sbyte", "KernelBind.SByte"},
    {"byte", "KernelBind.Byte"},
    {"short", "KernelBind.Short"},
    {"ushort", "KernelBind.UShort"},
    {"int", "KernelBind.Int"},
    {"uint", "KernelBind.UInt"},
    {"long", "KernelBind.Long"},
    {"ulong", "KernelBind.ULong"},
    {"nint", nullptr},
    {"nuint", nullptr},
    {"ushort", nullptr},
    {"ushort", nullptr},
    {"float", "System.Numerics.Vector"},
    {"double", "KernelBind.Double"},
}};

bool is_bool(const Type& type) { return type.kind == Type::Kind::scalar && type.scalar == Scalar::boolean; }

std::string real_constant(const std::string& value, Scalar scalar) {
  const std::string type = csharp_scalar(scalar);
  if (value == "nan") return type + ".NaN";
  if (value == "inf") return type + ".PositiveInfinity";
  if (value == "-inf") return type + ".NegativeInfinity";
  if (scalar == Scalar::f32) return value + "f";
  return value.find_first_of(".e") == std::string::npos ? value + ".0" : value;  // The integer -0 would lose its sign.
}

}  // namespace

std::string csharp_scalar(Scalar scalar) { return kScalars[static_cast<std::size_t>(scalar)].keyword; }

bool hides_member_of_object(const std::string& name) {
  static const std::set<std::string> kMembers{"Equals",          "GetHashCode",     "GetType",
                                              "MemberwiseClone", "ReferenceEquals", "ToString"};
  return kMembers.contains(name);
}

CSharpTypes::CSharpTypes(const Library& library, const Interface& interface)
    : library_(library), interface_(interface), taken_{library.csharp_class} {
  for (const Mirror& mirror : interface.mirrors) {
    if (mirror.is_generated) taken_.insert(mirror.csharp_name);
    const auto has_bool = [&](const Field& field) {
      return is_bool(field.type) || structs_with_bools_.contains(field.type.cpp);
    };
    if (std::ranges::any_of(mirror.definition->fields, has_bool))
      structs_with_bools_.insert(mirror.definition->type.cpp);
  }
  while (taken_.contains(half_)) half_ += '_';
}

std::string CSharpTypes::qualified(const Type& type) const {
  return "global::" + csharp_escape(library_.csharp_namespace + "." + interface_.mirror(type).csharp_name);
}

std::string CSharpTypes::name(const Type& type) const {
  const MappedType* mapped = interface_.mapping(type);
  return mapped ? "global::" + mapped->csharp : own_name(type);
}

std::string CSharpTypes::own_name(const Type& type) const {
  if (type.kind == Type::Kind::vector) {
    return fmt::format("global::{}{}", kScalars[static_cast<std::size_t>(type.scalar)].vector, type.components);
  }
  if (is_indexed(type)) return fmt::format("global::KernelBind.Indexed<{}>", csharp_scalar(type.scalar));
  if (type.kind != Type::Kind::scalar) {
    // Inside the generated class, a plain "Native" would mean the nested class of raw imports.
    const std::string& plain = interface_.mirror(type).csharp_name;
    return plain == "Native" ? qualified(type) : csharp_escape(plain);
  }
  if (type.scalar == Scalar::f16) return half_;
  return type.scalar == Scalar::bf16 ? "global::KernelBind.BFloat16" : csharp_scalar(type.scalar);
}

std::string CSharpTypes::name(const Parameter& parameter) const {
  if (parameter.pointers > 0) return raw(parameter);
  if (parameter.is_reducer()) return fmt::format("global::KernelBind.View<{}>", name(parameter.type));
  if (parameter.is_texture()) {
    const std::string rank = parameter.rank > 0 ? fmt::format("{}D", parameter.rank) : "";
    if (parameter.form != Parameter::Form::texture) return "global::KernelBind.DeviceTexture" + rank;
    return fmt::format("global::KernelBind.Texture{}<{}>", rank, own_name(parameter.type));
  }
  if (!parameter.is_view()) return name(parameter.type);
  return fmt::format("global::KernelBind.{}View{}<{}>", parameter.is_const ? "ReadOnly" : "",
                     parameter.rank > 1 ? fmt::format("{}D", parameter.rank) : "", name(parameter.type));
}

std::string CSharpTypes::raw_value(const Type& type) const {
  if (type.kind != Type::Kind::scalar) return name(type);
  return is_bool(type) ? "byte" : csharp_scalar(type.scalar);
}

std::string CSharpTypes::raw_pointer(const Type& type) const {
  // .NET Framework refuses a pointer to a struct that holds a bool, or that is generic.
  const bool is_generic = name(type).find('<') != std::string::npos;
  return structs_with_bools_.contains(type.cpp) || is_generic ? "void*" : raw_value(type) + "*";
}

std::string CSharpTypes::raw(const Parameter& hand_written) const {
  const Type& type = hand_written.type;
  if (hand_written.pointers == 0) return raw_value(type);
  const std::string first = type.kind == Type::Kind::opaque    ? name(type)
                            : type.kind == Type::Kind::untyped ? "void*"
                                                               : raw_pointer(type);
  return first + std::string(hand_written.pointers - 1, '*');
}

std::optional<std::string> CSharpTypes::default_value(const Parameter& parameter) const {
  return parameter.default_value ? constant(parameter.type, *parameter.default_value) : std::nullopt;
}

std::optional<std::string> CSharpTypes::constant(const Type& type, const std::string& value) const {
  if (type.kind == Type::Kind::enumeration) {
    if (interface_.mapping(type)) return fmt::format("({})({})", name(type), value);
    const Mirror& mirror = interface_.mirror(type);
    const std::vector<Enumerator>& enumerators = mirror.definition->enumerators;
    const auto found = std::ranges::find(enumerators, value, &Enumerator::value);
    if (found == enumerators.end()) return fmt::format("({})({})", qualified(type), value);
    return qualified(type) + "." + csharp_escape(mirror.csharp_members[found - enumerators.begin()]);
  }
  if (type.scalar == Scalar::f32 || type.scalar == Scalar::f64) return real_constant(value, type.scalar);
  // C# allows a constant nint or nuint only if it fits in 32 bits.
  if (type.scalar == Scalar::isize && !std::in_range<std::int32_t>(std::stoll(value))) return std::nullopt;
  if (type.scalar == Scalar::usize && !std::in_range<std::uint32_t>(std::stoull(value))) return std::nullopt;
  return value;
}

}  // namespace kbt
