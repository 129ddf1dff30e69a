// How the user's names are spelled in C and C#.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace kbt {

// "box_blur" and "BOX_BLUR" give "BoxBlur".
std::string pascal_case(std::string_view name);
// "row_count" gives "rowCount", and "N" gives "n".
std::string camel_case(std::string_view name);

// Puts @ before a keyword, in each part of a dotted name. XML docs and messages use the name without it.
std::string csharp_escape(std::string_view name);
// Whether C, or a header that C programs commonly include, has a meaning for a name that is free in C++.
bool is_reserved_in_c(std::string_view name);

bool is_ascii_identifier(std::string_view name);
// Replaces each run of other characters with an underscore.
std::string to_ascii_identifier(std::string_view text);

// The names of one scope. Claim the user's first, so that generated ones yield.
class NameScope {
 public:
  // Appends underscores until the name is free.
  std::string claim(std::string wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace kbt
