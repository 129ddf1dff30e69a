// Checks the names in code that needs the CUDA toolkit, so that a typo there fails the build with or without nvcc.
#pragma once

#include "analysis/recovery/declarations.h"
#include "analysis/source/input.h"

namespace kbt {

struct PlacedError {
  const ClangMessage* message;
  Declaration* declaration;
  clang::SourceLocation where;  // Inside the declaration.
};

// Returns an error for each name that nvcc would not find either, given the errors that were excused. Where nvcc reads
// text that we did not, such a name gets only a warning.
std::vector<Diagnostic> find_unknown_names(const Reading& reading, Declarations& declarations,
                                           llvm::ArrayRef<PlacedError> excused);

}  // namespace kbt
