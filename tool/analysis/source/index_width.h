// Advice for code that was written for an index of 32 bits.
#pragma once

#include "analysis/source/input.h"

namespace kbt {

// Adds the fix to Clang's errors about calls such as std::max(i - 1, 0).
void explain_index_width(const Reading& reading);

}  // namespace kbt
