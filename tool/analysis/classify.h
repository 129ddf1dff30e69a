// The first phase: what kind of source this is.
#pragma once

#include "analysis/source/input.h"

namespace kbt {

// Goes by the code that the preprocessor leaves, so comments, unused macros and inactive branches decide nothing.
Contents classify(const Input& input);

}  // namespace kbt
