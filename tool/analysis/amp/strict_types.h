// The types that C++ AMP allows in code with restrict(amp): section 2.4.1 of its specification.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// Returns what rules the type out, as in "a bit-field", or null if nothing does.
const char* fault_of_type(const Unit& unit, clang::QualType type);

// Like fault_of_type, for an array's elements.
const char* fault_of_element(const Unit& unit, clang::QualType type);

// Like fault_of_type, for a member of a class, or for what a lambda captures.
const char* fault_of_member(const Unit& unit, clang::QualType type);

}  // namespace kbt
