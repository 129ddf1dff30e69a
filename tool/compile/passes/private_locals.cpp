// Withdraws `#pragma omp simd` from a loop whose body keeps a local variable in memory, such as an indexed array.
//
// Each iteration has its own such variable, but they share one stack slot. LLVM's vectoriser takes the pragma's word
// that no iteration touches another's memory, and would let all lanes write to that slot. Without the pragma it checks.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compile/passes/passes.h"

namespace kbt {
namespace {

// A variable whose life starts before the loop is shared on purpose, as are a reducer's parts, one for each lane.
bool is_declared_outside(const llvm::AllocaInst& variable, const llvm::Loop& loop) {
  return llvm::any_of(variable.users(), [&](const llvm::User* user) {
    const auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
    return marker && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start && !loop.contains(marker);
  });
}

bool uses_own_local(const llvm::Instruction& instruction, const llvm::Loop& loop) {
  if (instruction.isLifetimeStartOrEnd()) return true;
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (!store) return false;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(store->getPointerOperand(), objects, nullptr, /*MaxLookup=*/0);
  return llvm::any_of(objects, [&](const llvm::Value* object) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(object);
    return variable && !is_declared_outside(*variable, loop);
  });
}

bool has_own_local(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& each) { return uses_own_local(each, loop); });
  });
}

}  // namespace

void keep_locals_private(llvm::LoopInfo& loops) {
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!llvm::findOptionMDForLoop(loop, "llvm.loop.parallel_accesses") || !has_own_local(*loop)) continue;
    loop->setLoopID(llvm::makePostTransformationMetadata(loop->getHeader()->getContext(), loop->getLoopID(),
                                                         {"llvm.loop.parallel_accesses", "llvm.loop.vectorize"}, {}));
  }
}

}  // namespace kbt
