// Cuts a thread function at its barriers, so that a loop over the block's warps can take the place of each.
#pragma once

#include <llvm/IR/Instructions.h>

namespace kbt::lanes {

// Where the function now returns instead of waiting.
struct Cut {
  llvm::BasicBlock* block;
  const llvm::Constant* line;  // The barrier's line in its source, or null if that is computed.
};

struct Cuts {
  std::vector<Cut> all;
  std::uint64_t local_bytes = 0;  // At the start of the warp's frame. `widen` puts the saved values after them.
};

// spread_locals must have run on the function.
Cuts cut_at_barriers(llvm::Function& function);

}  // namespace kbt::lanes
