// Finds the places in the user's text where reached declarations get their CUDA annotations and debug checks.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

void anchor_function(const Unit& unit, const clang::FunctionDecl& function, bool device_only);
// `use` is one of Body::constants.
void anchor_constant(const Unit& unit, const clang::Expr& use);
void anchor_divisor(const Unit& unit, const clang::Expr& divisor);

}  // namespace kbt
