// Connects the pieces of a source.
#pragma once

#include "analysis/recovery/pieces.h"

namespace kbt {

// Fills in what each piece uses and holds, and what keeps the CPU's compiler from taking it. Errors must be marked.
void find_uses(const Unit& unit, Pieces& pieces);

// Whether it is a variable whose value is not known at build time.
bool has_running_initialiser(const clang::Decl* decl);

// Whether host code can keep something in it from call to call.
bool is_host_state(const Unit& unit, const clang::ValueDecl& decl);

}  // namespace kbt
