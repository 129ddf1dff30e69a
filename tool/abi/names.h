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
// Replaces each run of characters that an ASCII identifier cannot hold with an underscore.
std::string to_ascii_identifier(std::string_view text);

// Hands out distinct names in one scope of generated code. Claim the user's names first, so that they stay unchanged.
class NameScope {
 public:
  // Takes and returns `wanted`, with as many underscores appended as make it distinct.
  std::string claim(std::string wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace kbt
