// Inlines all that a function calls, as long as the result stays in proportion to its source.
#pragma once

#include <llvm/IR/Function.h>

#include "compile/lanes/simplify.h"

namespace kbt::lanes {

// The flattener keeps a flat copy of each helper, and leaves the helpers themselves as they are for their other
// callers.
class Flattener {
 public:
  // `is_for_lanes` is what the primitive `on` gives in the results.
  Flattener(Analyses& analyses, bool is_for_lanes, bool is_optimised)
      : analyses_(analyses), is_for_lanes_(is_for_lanes), is_optimised_(is_optimised) {}

  // Calls stay if they are recursive, indirect, too large, or to a function that is cold or never to be inlined.
  void flatten(llvm::Function& function);

 private:
  // The function's copy with its own calls inlined, or null if it is not to be inlined.
  llvm::Function* flat_copy(llvm::Function& function);

  Analyses& analyses_;
  bool is_for_lanes_;
  bool is_optimised_;
  llvm::DenseMap<llvm::Function*, llvm::Function*> copies_;
};

// A copy that only this module sees, and that may be optimised and inlined even in a debug build.
llvm::Function& private_copy(llvm::Function& function);

}  // namespace kbt::lanes
