// Prints diagnostics as Clang does, or as MSBuild wants them if KERNELBIND_DIAGNOSTICS is "msbuild".
#pragma once

#include "model/diagnostic.h"

namespace kbt {

void report(const Diagnostics& diagnostics);

// Whether the MSBuild rule is running the tool.
bool is_for_msbuild();

}  // namespace kbt
