// How a kernel uses each of its views, through helpers too.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// Fills each view's ViewUse, and warns of races. A use that is not understood counts as any use at all.
// `uses_data` says whether the kernel reaches data() on some view.
void analyze_access(const Unit& unit, const clang::FunctionDecl& function, bool uses_data, Kernel& kernel);

}  // namespace kbt
