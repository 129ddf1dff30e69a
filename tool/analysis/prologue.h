// The calls that may open a kernel: kb::over, kb::require and kb::discard.
#pragma once

#include <vector>

#include "analysis/unit.h"

namespace kbt {

bool is_opening_function(const clang::FunctionDecl* function);

// The statements of the body that are such calls, in their right place. They do not run per index.
std::vector<const clang::Stmt*> opening_calls(const clang::FunctionDecl& function);

// Checks those calls, and records what they say and where they are.
void import_prologue(const Unit& unit, const clang::FunctionDecl& function, Kernel& kernel);

}  // namespace kbt
