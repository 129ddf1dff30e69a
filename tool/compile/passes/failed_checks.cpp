// Ends a GPU thread at a subscript that has failed its check, where no other thread can be waiting for it.
//
// The headers report the failure and go on with a harmless element. That join makes every address a choice, so no load
// can be shared or moved. With a return in its place, what follows a check may count on it.
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compile/passes/passes.h"

namespace kbt {
namespace {

// Whether the instruction calls the function of detail/checks.h whose mangled name starts with `mangled_name`.
bool calls_reporter(const llvm::Instruction& instruction, llvm::StringRef mangled_name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().starts_with(("_ZN2kb7on_cuda6detail" + mangled_name).str());
}

bool reports_bounds(const llvm::Instruction& instruction) { return calls_reporter(instruction, "13report_bounds"); }

// Whether another thread may wait for this instruction: a barrier, a shuffle, a lock, a flag, or a call that may hide
// one.
bool may_be_awaited(const llvm::Instruction& instruction) {
  if (instruction.isVolatile()) return true;
  if (instruction.isAtomic()) return !llvm::isa<llvm::AtomicRMWInst>(instruction) || !instruction.use_empty();
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (!call || reports_bounds(*call) || calls_reporter(*call, "6reportE")) return false;
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()))
    return !assembly->getAsmString().empty();
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call);
  return call->mayWriteToMemory() &&
         !(intrinsic && (intrinsic->isAssumeLikeIntrinsic() || llvm::isa<llvm::MemIntrinsic>(call)));
}

}  // namespace

bool end_threads_at_failed_checks(llvm::Function& function) {
  if (function.getCallingConv() != llvm::CallingConv::PTX_Kernel) return false;
  llvm::SmallVector<llvm::Instruction*> reports;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (may_be_awaited(each)) return false;
    if (reports_bounds(each) && !llvm::isa<llvm::ReturnInst>(each.getNextNode())) reports.push_back(&each);
  }
  for (llvm::Instruction* report : reports) {
    llvm::BasicBlock* block = report->getParent();
    block->splitBasicBlock(report->getNextNode());
    block->getTerminator()->eraseFromParent();
    llvm::ReturnInst::Create(function.getContext(), block);
  }
  if (reports.empty()) return false;
  llvm::removeUnreachableBlocks(function);
  return true;
}

}  // namespace kbt
