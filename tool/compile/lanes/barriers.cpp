// Continuation-based barriers, after Karrenberg and Hack, "Improving Performance of OpenCL on CPUs" (2012).
//
// At a barrier the function saves the values that it needs afterwards in the warp's frame, notes the barrier's number,
// and returns. Called again with that number, it jumps to the barrier and reloads them. Cheap values that depend only
// on the thread's position and the kernel's arguments are computed again instead, so that their shapes are not lost.
#include "compile/lanes/barriers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compile/lanes/primitives.h"
#include "compile/lanes/private_memory.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

// The longest chain of instructions that is computed again after a barrier, and not saved.
constexpr unsigned kDeepestRecomputed = 12;

class Cutter {
 public:
  Cutter(Function& function, CallInst& resume) : function_(function), resume_(resume) {}

  Cuts run() {
    move_locals_to_frame();
    start_ = resume_.getParent()->splitBasicBlock(resume_.getNextNode());
    for (CallInst* pause : calls_of(function_, Primitive::pause)) {
      BasicBlock* before = pause->getParent()->splitBasicBlock(pause);
      BasicBlock* after = before->splitBasicBlock(pause->getNextNode());
      after->splitBasicBlock(after->begin());
      barriers_.push_back({pause, after});
    }
    // What is live across each barrier must be found before the cut, as liveness follows the edges.
    std::vector<std::pair<Instruction*, SmallVector<Barrier*>>> crossing;
    for (Instruction& value : instructions(function_)) {
      if (SmallVector<Barrier*> crossed = barriers_crossed_by(value); !crossed.empty())
        crossing.emplace_back(&value, std::move(crossed));
    }
    cut();
    // All copies are made before any use is rewritten, as they are made from the operands.
    for (const auto& [value, crossed] : crossing) {
      for (Barrier* barrier : crossed) restore(*value, *barrier);
    }
    for (const auto& [value, crossed] : crossing) rewrite_uses(*value, crossed);
    drop_idle_saves();
    return std::move(cuts_);
  }

 private:
  struct Barrier {
    CallInst* pause;                                                 // Alone in its block.
    BasicBlock* after;                                               // Empty at first.
    DenseMap<Value*, Value*> restored = DenseMap<Value*, Value*>();  // The values as they are in `after`.
  };

  Value* frame() const { return resume_.getArgOperand(1); }

  void move_locals_to_frame() {
    for (Instruction& instruction : make_early_inc_range(function_.front())) {
      auto* variable = dyn_cast<AllocaInst>(&instruction);
      if (!variable) continue;
      const std::uint64_t offset = alignTo(cuts_.local_bytes, variable->getAlign());
      cuts_.local_bytes = offset + bytes_of(*variable);
      IRBuilder<> code(variable);
      variable->replaceAllUsesWith(code.CreatePtrAdd(frame(), code.getInt64(offset)));
      variable->eraseFromParent();
    }
  }

  SmallVector<Barrier*> barriers_crossed_by(Instruction& value) {
    // What comes before `resume` runs on every call.
    if (value.getParent() == &function_.front()) return {};
    SetVector<BasicBlock*> live_at_start;
    const auto need = [&](BasicBlock* block) {
      if (block != value.getParent()) live_at_start.insert(block);
    };
    for (const Use& use : value.uses()) {
      const auto* phi = dyn_cast<PHINode>(use.getUser());
      need(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
    }
    for (std::size_t k = 0; k < live_at_start.size(); ++k) {
      for (BasicBlock* earlier : predecessors(live_at_start[k])) need(earlier);
    }
    SmallVector<Barrier*> crossed;
    for (Barrier& barrier : barriers_) {
      if (live_at_start.contains(barrier.after)) crossed.push_back(&barrier);
    }
    return crossed;
  }

  void cut() {
    BasicBlock& entry = function_.front();
    entry.getTerminator()->eraseFromParent();
    IRBuilder<> code(&entry);
    SwitchInst* dispatch = code.CreateSwitch(resume_.getArgOperand(0), start_);
    for (const Barrier& barrier : barriers_) {
      ConstantInt* number = code.getInt32(dispatch->getNumCases() + 1);
      dispatch->addCase(number, barrier.after);
      BasicBlock* block = barrier.pause->getParent();
      block->getTerminator()->eraseFromParent();
      code.SetInsertPoint(block);
      code.SetCurrentDebugLocation(barrier.pause->getDebugLoc());
      code.CreateStore(number, barrier.pause->getArgOperand(0));
      code.CreateRetVoid();
      cuts_.all.push_back({block, dyn_cast<Constant>(barrier.pause->getArgOperand(1))});
    }
  }

  static bool is_cheap(const Instruction& instruction) {
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      const auto* argument = dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
      return argument && argument->onlyReadsMemory();
    }
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
      return isa<MinMaxIntrinsic>(call) || call->getIntrinsicID() == Intrinsic::threadlocal_address;
    if (isa<CallInst>(instruction))
      return is_contained({Primitive::lane, Primitive::thread_index}, primitive_of(instruction));
    return instruction.getType()->isIntOrPtrTy() &&
           isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst, FreezeInst>(instruction) &&
           (!instruction.isIntDivRem() || isa<Constant>(instruction.getOperand(1)));
  }

  // The length of the chain that computes the value again, or more than kDeepestRecomputed if none does.
  unsigned depth_of(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return 0;
    if (const auto known = depths_.find(instruction); known != depths_.end()) return known->second;
    unsigned depth = is_cheap(*instruction) ? 0 : kDeepestRecomputed;
    for (Value* operand : instruction->operands()) {
      if (depth < kDeepestRecomputed) depth = std::max(depth, depth_of(operand));
    }
    return depths_[instruction] = depth + 1;
  }

  Value* restore(Value& value, Barrier& barrier) {
    auto* instruction = dyn_cast<Instruction>(&value);
    if (!instruction || instruction->getParent() == &function_.front()) return &value;
    if (Value* known = barrier.restored.lookup(&value)) return known;
    IRBuilder<> code(barrier.after->getTerminator());
    if (depth_of(&value) <= kDeepestRecomputed) {
      Instruction* copy = instruction->clone();
      for (Use& operand : copy->operands()) operand.set(restore(*operand, barrier));
      return barrier.restored[&value] = code.Insert(copy);
    }
    Value* slot = code.getInt32(slots_.try_emplace(&value, slots_.size()).first->second);
    Value* reloaded = call_primitive(code, Primitive::reload, value.getType(), {frame(), slot});
    code.SetInsertPoint(barrier.pause);
    call_primitive(code, Primitive::save, code.getVoidTy(), {frame(), slot, &value});
    return barrier.restored[&value] = reloaded;
  }

  static void rewrite_uses(Instruction& value, ArrayRef<Barrier*> crossed) {
    SSAUpdater updater;
    updater.Initialize(value.getType(), "");
    updater.AddAvailableValue(value.getParent(), &value);
    for (const Barrier* barrier : crossed) updater.AddAvailableValue(barrier->after, barrier->restored.lookup(&value));
    for (Use* use : to_vector(make_pointer_range(value.uses()))) updater.RewriteUseAfterInsertions(*use);
  }

  // A value that has only been reloaded since the last barrier is in its slot already.
  void drop_idle_saves() {
    for (CallInst* save : calls_of(function_, Primitive::save)) {
      SetVector<Value*> origins;
      origins.insert(save->getArgOperand(2));
      bool is_idle = true;
      for (std::size_t k = 0; is_idle && k < origins.size(); ++k) {
        if (auto* phi = dyn_cast<PHINode>(origins[k])) {
          origins.insert_range(phi->incoming_values());
        } else {
          is_idle = primitive_of(*origins[k]) == Primitive::reload &&
                    cast<CallInst>(origins[k])->getArgOperand(1) == save->getArgOperand(1);
        }
      }
      if (is_idle) save->eraseFromParent();
    }
  }

  Function& function_;
  CallInst& resume_;
  BasicBlock* start_ = nullptr;
  std::vector<Barrier> barriers_;
  DenseMap<Instruction*, unsigned> depths_;
  DenseMap<Value*, unsigned> slots_;
  Cuts cuts_;
};

}  // namespace

Cuts cut_at_barriers(Function& function) {
  Cuts cuts;
  if (!calls_of(function, Primitive::pause).empty())
    cuts = Cutter(function, *calls_of(function, Primitive::resume).front()).run();
  resolve(function, Primitive::pause, 0);
  resolve(function, Primitive::resume, 0);
  return cuts;
}

}  // namespace kbt::lanes
