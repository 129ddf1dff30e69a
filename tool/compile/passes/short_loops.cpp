// Asks for a GPU's loops of known length to be unrolled fully up to a size like nvcc's, which is several times LLVM's.
//
// That turns a stencil's offsets into constants, and lets the rows that one thread runs share their loads. LLVM's own
// limit is an option of the whole process, and would change the CPU's loops too.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compile/passes/passes.h"

namespace kbt {

void unroll_short_loops(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  constexpr std::size_t kMostInstructions = 2000;
  // An outer loop has its turn once those inside it have gone. A #pragma unroll of the user's stands.
  if (!loop.isInnermost() || llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified) return;
  std::size_t instructions = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) instructions += block->size();
  const unsigned rounds = evolution.getSmallConstantTripCount(&loop);
  if (rounds > 0 && rounds * instructions <= kMostInstructions) {
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.full");
  }
}

}  // namespace kbt
