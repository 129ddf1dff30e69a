// The types that cross between C++ and C#.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace kbt {

enum class Scalar { boolean, i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f16, bf16, f32, f64 };

bool is_signed_integer(Scalar scalar);
bool is_half(Scalar scalar);  // Of either format.

struct Type {
  // Only a hand-written export has the last two, behind pointers: a type that C# holds by a handle, and void.
  enum class Kind { scalar, vector, enumeration, record, opaque, untyped };

  Kind kind = Kind::scalar;
  Scalar scalar = Scalar::i32;  // Also a vector's component, and an enum's base.
  int components = 1;
  std::string cpp;  // Its name in generated C++, from any scope. It also identifies an enum or a record.
  std::int64_t size = 0;
  std::int64_t alignment = 0;
};

// A value as it lies in memory, with zeros for padding.
using Bytes = std::vector<std::uint8_t>;

struct Field {
  std::string name;
  Type type;
  std::vector<std::int64_t> dimensions;  // Of an array, outermost first.
  std::int64_t offset = 0;
  bool is_accessible = true;  // It is public, so offsetof can name it.
  std::string doc;
  Location location;

  std::int64_t size() const;
};

struct Enumerator {
  std::string name;
  std::string value;  // In decimal.
  std::string doc;
  Location location;
};

// A struct or an enum that C and C# get a copy of, or an opaque type that they get a name for.
struct Definition {
  Type type;
  std::string name;  // Unqualified, followed by any template arguments, as in "vec_float_3".
  std::vector<Field> fields;
  std::vector<Enumerator> enumerators;
  std::string doc;
  Location location;
  std::optional<Bytes> initial_value = {};  // What a struct's member initialisers give, if that is known at build time.
};

// As in "u8", "f32x4" or "::ns::particle". The same on every host.
std::string identity(const Type& type);
// The same text for two definitions exactly if they are laid out and named alike.
std::string identity(const Definition& definition);

}  // namespace kbt
