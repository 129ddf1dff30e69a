// The values that --constant gives to C#.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/type.h"

namespace kbt {

// A macro, a constexpr variable or an enumerator.
struct Constant {
  std::string cpp;  // For messages, as in "TILE" or "ns::limits::most".
  // Its name, type, dimensions, comment and place. A member's name starts with its class's, as in "limits_most".
  Field declaration;
  Bytes value;
  bool is_text = false;  // The value is a string in UTF-8, and the declaration has no type.

  // The same text for two constants exactly if they have one type and one value.
  std::string identity() const {
    std::string text = is_text ? "text" : kbt::identity(declaration.type);
    for (const std::int64_t length : declaration.dimensions) text += "[" + std::to_string(length) + "]";
    return text + "=" + std::string(value.begin(), value.end());
  }
};

// What --constant selects in one source.
struct Constants {
  std::vector<Constant> values;
  std::set<std::string> enums;     // The enums that were selected as a whole, by Type::cpp.
  std::vector<Definition> types;   // The types of the values, and the enums, each after its parts.
  std::set<std::string> patterns;  // The arguments of --constant that selected something.
};

}  // namespace kbt
