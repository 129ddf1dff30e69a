// Finds code that counts on the threads of a block running side by side. The CPU runs each until it has to wait.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

Obstacle relies_on_lock_step(const Unit& unit, const clang::FunctionDecl& function);

}  // namespace kbt
