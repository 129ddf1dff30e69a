// Reads the macros, constexpr variables and enums that --constant selects.
#pragma once

#include "analysis/source/input.h"

namespace kbt {

// Parses the source once more, unless nothing is selected. That source must compile.
Constants read_constants(const Input& input, ParseSetup setup, Diagnostics& diagnostics);

}  // namespace kbt
