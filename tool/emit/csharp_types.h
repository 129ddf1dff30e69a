// How types and constants are spelled in generated C#, inside the library's namespace.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "abi/exports.h"
#include "model/library.h"

namespace kbt {

std::string csharp_scalar(Scalar scalar);

// Whether a member of this name needs the `new` modifier.
bool hides_member_of_object(const std::string& name);

class CSharpTypes {
 public:
  CSharpTypes(const Library& library, const Interface& interface);

  // The type in the methods that users call.
  std::string name(const Type& type) const;
  std::string name(const Parameter& parameter) const;
  // The type in the raw imports, which .NET passes to C without marshalling.
  std::string raw_value(const Type& type) const;
  std::string raw_pointer(const Type& type) const;
  std::string raw(const Parameter& hand_written) const;
  // A parameter's default argument, if it has one that C# can write as a constant.
  std::optional<std::string> default_value(const Parameter& parameter) const;
  // The same for any number in the form of Parameter::default_value.
  std::optional<std::string> constant(const Type& type, const std::string& value) const;

  // The name of the alias that means System.Half or, before .NET 5, Float16.
  const std::string& half() const { return half_; }
  // Whether a nested type of this name would hide another type.
  bool is_taken(const std::string& name) const { return taken_.contains(name); }

 private:
  std::string qualified(const Type& type) const;
  // Its name if nothing is mapped.
  std::string own_name(const Type& type) const;

  const Library& library_;
  const Interface& interface_;
  std::set<std::string> taken_;
  std::set<std::string> structs_with_bools_;  // Holds their Type::cpp.
  std::string half_ = "Half";
};

}  // namespace kbt
