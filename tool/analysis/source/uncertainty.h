// Whether the real compilers may see other code than we did, because of an #if that they resolve in their own way.
#pragma once

#include "analysis/source/landmarks.h"
#include "analysis/source/unit.h"

namespace kbt {

// The first reason to doubt our reading of `functions`, which are all that a kernel runs of the user's code, or of a
// constant, type, template or other declaration that they depend on. There is one survey for each of the source's
// files.
Obstacle find_uncertainty(const Unit& unit, llvm::ArrayRef<Survey> surveys,
                          llvm::ArrayRef<const clang::FunctionDecl*> functions);

}  // namespace kbt
