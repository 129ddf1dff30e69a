// The types and comments of the C header.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"

namespace kbt {

// The lines of a C comment that holds the user's.
std::vector<std::string> c_comment(const std::string& doc);
Json c_type_data(const Mirror& mirror, const Interface& interface);

}  // namespace kbt
