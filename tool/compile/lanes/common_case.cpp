// Most kernels first compute and then store. Until the first store, a vector that meets something rare can give up, and
// its entry starts it again in the general copy. So this copy needs no code for a failed check, for the edge of
// `if (i < n)`, or for an address that is not where its stride says.
#include "compile/lanes/common_case.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/lanes/addresses.h"
#include "compile/lanes/primitives.h"
#include "compile/lanes/shapes.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr StringLiteral kBeforeEffects = "kernelbind.before_effects";

using Blocks = SmallPtrSet<BasicBlock*, 16>;

// Whether the instruction would rule out starting again. A store to a local does not: the general copy has its own.
bool has_effect(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction); store && store->isSimple())
    return !is_local(store->getPointerOperand());
  return instruction.mayWriteToMemory() && primitive_of(instruction) == Primitive::none;
}

bool reports_failure(const BasicBlock& block) {
  return block.getSinglePredecessor() && any_of(block, [](const Instruction& each) {
           return isa<CallInst>(each) && cast<CallInst>(each).hasFnAttr(Attribute::Cold);
         });
}

// The blocks that a vector enters before any effect. It may run both sides of a branch, in either order, so such a
// block must lead to each block that has an effect, and follow none.
Blocks find_early_blocks(Function& function, const Blocks& left_out) {
  Blocks early(from_range, make_pointer_range(function));
  for (BasicBlock& block : function) {
    if (left_out.contains(&block) || none_of(block, has_effect)) continue;
    const Blocks before(from_range, inverse_depth_first(&block));
    early.remove_if([&](BasicBlock* each) { return !before.contains(each); });
    df_iterator_default_set<BasicBlock*> after;
    for (BasicBlock* next : successors(&block)) {
      for (BasicBlock* each : depth_first_ext(next, after)) early.erase(each);
    }
  }
  return early;
}

bool ends_early(BasicBlock& block, const Blocks& early) { return early.contains(&block) && none_of(block, has_effect); }

// The blocks that report a failure before any effect. A later report is itself an effect, and may make others late.
Blocks find_early_reports(Function& function) {
  Blocks reports(from_range, make_filter_range(make_pointer_range(function),
                                               [](const BasicBlock* each) { return reports_failure(*each); }));
  for (bool has_changed = true; has_changed;) {
    const Blocks early = find_early_blocks(function, reports);
    has_changed =
        reports.remove_if([&](BasicBlock* each) { return !ends_early(*each->getSinglePredecessor(), early); });
  }
  return reports;
}

// Makes each early check give up where it would report a failure. Its branch stays until LLVM has learnt from it that
// the check has passed.
void assume_checks_pass(Function& function, Analyses& analyses) {
  const Blocks reports = find_early_reports(function);
  if (reports.empty()) return;
  IRBuilder<> code(BasicBlock::Create(function.getContext(), "", &function));
  BasicBlock* failure = code.GetInsertBlock();
  call_primitive(code, Primitive::give_up, code.getVoidTy());
  code.CreateRetVoid();
  for (BasicBlock* report : reports)
    report->getSinglePredecessor()->getTerminator()->replaceSuccessorWith(report, failure);
  EliminateUnreachableBlocks(function);
  learn_from_branches(function, analyses);

  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional()) continue;
    const auto gives_up = [&](unsigned side) {
      return primitive_of(branch->getSuccessor(side)->front()) == Primitive::give_up;
    };
    if (gives_up(0) == gives_up(1)) continue;
    code.SetInsertPoint(branch);
    call_primitive(code, Primitive::expect, code.getVoidTy(), {branch->getCondition(), code.getInt1(gives_up(1))});
    branch->setCondition(code.getInt1(gives_up(1)));
  }
  tidy(function, analyses);
  normalise(function, analyses);
}

// Makes each early branch uniform, by giving up where the lanes disagree. Branches in or after a loop are left alone:
// there lanes often differ, and starting again would waste much.
void assume_lanes_agree(Function& function) {
  const Nest nest(function);
  const Shapes shapes(nest);
  // A maths function may round differently in its scalar form, and a result must not depend on which copy ran.
  for (Instruction& each : instructions(function)) {
    if (isa<CallInst>(each) && each.getType()->isFloatingPointTy() && !shapes.of(&each).is_uniform())
      keep_varying(each);
  }
  Blocks early = find_early_blocks(function, {});
  df_iterator_default_set<BasicBlock*> seen;
  for (const Loop* loop : nest.loops()) {
    for (BasicBlock* each : depth_first_ext(loop->getHeader(), seen)) early.erase(each);
  }
  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional() || !ends_early(block, early)) continue;
    const Shape shape = shapes.of(branch->getCondition());
    if (shape.is_uniform() || shape.is(Shape::Kind::varying)) continue;
    IRBuilder<> code(branch);
    branch->setCondition(call_primitive(code, Primitive::agreed, code.getInt1Ty(), {branch->getCondition()}));
  }
}

void mark_early_accesses(Function& function) {
  for (BasicBlock* block : find_early_blocks(function, {})) {
    for (Instruction& instruction : *block) {
      if (isa<LoadInst, StoreInst>(instruction))
        instruction.setMetadata(kBeforeEffects, MDNode::get(function.getContext(), {}));
      if (has_effect(instruction)) break;
    }
  }
}

}  // namespace

void assume_common_case(Function& function, Analyses& analyses) {
  assume_checks_pass(function, analyses);
  assume_lanes_agree(function);
  mark_early_accesses(function);
}

bool may_give_up_at(const Instruction& access) { return access.hasMetadata(kBeforeEffects); }

}  // namespace kbt::lanes
