// What C++ AMP forbids in the use of its own classes and functions.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// Each of these returns the rule that is broken, or an empty string.

// Checks a variable's type: whether an array or a view may have such elements.
std::string broken_by_elements(const Unit& unit, clang::QualType type);

// Checks for a copy into a const array, and for a barrier under a condition that names the thread's own position.
std::string broken_by_statement(const Unit& unit, const clang::Stmt& statement);

}  // namespace kbt
