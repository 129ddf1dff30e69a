// The calls that may open a kernel: kb::over, kb::require and kb::discard.
#pragma once

#include <vector>

#include "analysis/source/unit.h"

namespace kbt {

bool is_opening_function(const clang::FunctionDecl* function);

// The statements of the body that are such calls, in their right place. They do not run per index.
std::vector<const clang::Stmt*> opening_calls(const clang::FunctionDecl& function);

// Whether a host function opens with kb::discard of this parameter, by its name, before anything may have read it.
bool starts_by_discarding(const clang::FunctionDecl& function, const clang::ParmVarDecl& view);

// Checks an index kernel's calls, and records what they say and where they are.
void import_prologue(const Unit& unit, const clang::FunctionDecl& function, Callable& kernel);

}  // namespace kbt
