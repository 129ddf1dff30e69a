// Makes a C++ AMP source standard C++. Visual Studio lets templates leave out `template` and `typename`, and chooses
// among overloads by their restrict, and no other compiler does either.
#pragma once

#include "analysis/source/input.h"

namespace kbt {

// Returns the new text of the files that needed repairs. What cannot be repaired is left for the reading to report.
RepairedFiles repair_amp(const Input& input, const Contents& contents);

}  // namespace kbt
