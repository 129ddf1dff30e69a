// Checks the names in code that needs the CUDA toolkit, so that a typo there fails the build with or without nvcc.
#pragma once

#include "analysis/recovery/pieces.h"
#include "analysis/source/input.h"

namespace kbt {

struct PlacedError {
  const ClangMessage* message;
  Piece* piece;
  clang::SourceLocation where;  // Inside the piece.
};

// Returns those of the excused errors that are about a name which nvcc would not find either. Where nvcc reads text that
// we did not, such a name gets only a warning.
std::set<const ClangMessage*> find_unknown_names(const Reading& reading, const Pieces& pieces,
                                                 llvm::ArrayRef<PlacedError> excused);

}  // namespace kbt
