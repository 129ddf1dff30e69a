// Finds the places in the user's text where reached declarations get their CUDA annotations and debug checks.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

void anchor_function(const Unit& unit, const clang::FunctionDecl& function, bool device_only);
// Gives the device a copy of a global constant. `use` is one of Body::constants.
void anchor_constant(const Unit& unit, const clang::Expr& use);
// Has the divisor checked for zero.
void anchor_divisor(const Unit& unit, const clang::Expr& divisor);

// Sources that share a namespace would also share their inline functions, but on the CPU each has its own threadIdx, as
// on a GPU each has its own variables. This keeps a function or a variable of the device to its source.
void anchor_private_copy(const Unit& unit, const clang::DeclaratorDecl& decl);

}  // namespace kbt
