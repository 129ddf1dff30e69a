// Finds which declarations of a source need which.
#pragma once

#include "analysis/recovery/declarations.h"

namespace kbt {

// Fills in what each declaration uses and holds, and what keeps the CPU's compiler from taking it. Call
// after the errors have been excused.
void find_uses(const Unit& unit, Declarations& declarations);

// Whether the declaration is a variable whose initialiser runs when the library is loaded.
bool has_running_initialiser(const clang::Decl* decl);

// Whether the declaration is a variable in which host code can keep something from call to call.
bool is_host_state(const Unit& unit, const clang::ValueDecl& decl);

}  // namespace kbt
