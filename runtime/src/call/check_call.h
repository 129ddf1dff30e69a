// Checks a call's arguments, finds its range, and decides what its back end may assume.
#pragma once

#include "call/call.h"
#include "call/placement.h"

namespace kbrt {

// Fills in the operands and the range. Throws KB_ERROR_ARGUMENT for a bad call.
void check_call(Call& call, Placement& placement);

}  // namespace kbrt
