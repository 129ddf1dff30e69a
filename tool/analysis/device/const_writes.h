// The ways in which code can write to something that it was given as const.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// Whether this is a cast that removes const from what a pointer or a reference leads to.
bool drops_const(const clang::Expr& expression);

// Whether the expression, which is part of `function`, may let const memory be written: by such a cast, or by
// taking a pointer's bytes for another type. What is only read through does not count.
bool may_write_past_const(const clang::FunctionDecl* function, const clang::Expr& expression);

}  // namespace kbt
