// Whether the real compilers may see other code than we did, because of an #if that they resolve in their own way.
#pragma once

#include "analysis/source/survey.h"
#include "analysis/source/unit.h"

namespace kbt {

struct Uncertainty {
  Note why;
  bool is_in_code;  // The functions' own text may differ, and not only a constant or a type that they name.
};

// The first reason to doubt our reading of `functions`, which are all that a kernel runs of the user's code, or of a
// constant, type, template or other declaration that they depend on. There is one survey for each of the source's
// files.
std::optional<Uncertainty> find_uncertainty(const Unit& unit, llvm::ArrayRef<Survey> surveys,
                                            llvm::ArrayRef<const clang::FunctionDecl*> functions);

}  // namespace kbt
