// The types and comments of the C header.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"

namespace kbt {

// The user's documentation as the lines of a C comment.
std::vector<std::string> c_comment(const std::string& doc);
// The template data that declares a struct, an enum or a handle in C, and asserts its layout.
Json c_type_data(const Mirror& mirror, const Interface& interface);

}  // namespace kbt
