// How a kernel uses each of its views, through helpers too.
#pragma once

#include "analysis/device/reach.h"

namespace kbt {

// Fills each view's ViewUse, and warns of races. A use that is not understood counts as any use at all.
void analyze_access(const Unit& unit, const clang::FunctionDecl& function, const Reached& reached, Callable& kernel);

}  // namespace kbt
