// Values that are known at build time, as C#: the constants, and each struct's Default.
#pragma once

#include <span>

#include "emit/csharp_types.h"
#include "emit/render.h"

namespace kbt {

class CSharpValues {
 public:
  CSharpValues(const Library& library, const Interface& interface, const CSharpTypes& types)
      : library_(library), interface_(interface), types_(types) {}

  // The data of a member of the class, in library.g.cs.inja.
  Json constant(const ConstantMember& member);
  // The data of Default, in struct.cs.inja. Null if the struct has none.
  Json initial_value(const Mirror& mirror);

  // Whether any of those calls the class's kb_read, which makes a value of its bytes.
  bool reads_bytes() const { return reads_bytes_; }

 private:
  using Memory = std::span<const std::uint8_t>;

  std::string expression(const Type& type, Memory memory);
  std::string array(const Field& field, Memory memory);
  std::string elements(const Type& type, std::span<const std::int64_t> dimensions, Memory memory);
  std::string object(const Mirror& mirror, Memory memory);
  std::string from_bytes(const Type& type, Memory memory);

  const Library& library_;
  const Interface& interface_;
  const CSharpTypes& types_;
  bool reads_bytes_ = false;
};

}  // namespace kbt
