// Device code that counts on how a GPU schedules its threads. Fibers run each thread until it waits, so they could hang
// or give another answer. The built-in compiler's warps keep in step, and need no such guess.
#pragma once

#include "analysis/recovery/declarations.h"

namespace kbt {

// If `function` seems to count on that, gives the obstacle to `declaration`, which runs it. The function's text is
// marked too, because even the built-in compiler uses fibers in a debug build, and for what it cannot widen.
void judge_scheduling(const Unit& unit, const clang::FunctionDecl& function, Declaration& declaration);

}  // namespace kbt
