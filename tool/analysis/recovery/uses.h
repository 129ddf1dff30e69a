// Finds which pieces of a source need which.
#pragma once

#include "analysis/recovery/pieces.h"

namespace kbt {

// Fills in what each piece uses and holds, and what keeps the CPU's compiler from taking it. Call
// after the errors have been excused.
void find_uses(const Unit& unit, Pieces& pieces);

// Whether the declaration is a variable whose initialiser runs when the library is loaded.
bool has_running_initialiser(const clang::Decl* decl);

// Whether the declaration is a variable in which host code can keep something from call to call.
bool is_host_state(const Unit& unit, const clang::ValueDecl& decl);

}  // namespace kbt
