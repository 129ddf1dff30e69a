// Adds our passes to LLVM's own.
#pragma once

#include <vector>

#include "model/diagnostic.h"

namespace llvm {
class PassBuilder;
}

namespace kbt {

// The passes add to `errors`, in the form of ClangRun::errors.
void add_passes(llvm::PassBuilder& builder, std::vector<std::vector<Note>>& errors);

}  // namespace kbt
