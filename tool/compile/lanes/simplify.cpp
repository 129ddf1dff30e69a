// LLVM's own pipeline is not used, because it takes a function for the only thread. Jump threading and unswitching copy
// code, so lanes would no longer meet in it, and GVN keeps in a register what another lane has since stored.
#include "compile/lanes/simplify.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

#include "compile/passes/short_loops.h"

namespace kbt::lanes {

using namespace llvm;

struct Analyses::Managers {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager groups;
  ModuleAnalysisManager modules;
};

Analyses::Analyses() : managers_(std::make_unique<Managers>()) {
  auto& [builder, loops, functions, groups, modules] = *managers_;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, groups, modules);
}

Analyses::~Analyses() = default;

FunctionAnalysisManager& Analyses::functions() { return managers_->functions; }

void Analyses::forget(Function& function) { functions().clear(function, function.getName()); }

namespace {

// Enough instructions for a 3 x 3 window with checks on.
constexpr std::size_t kMostUnrolled = 500;

template <class... Passes>
void run_passes(Function& function, Analyses& analyses, Passes... passes) {
  FunctionPassManager manager;
  (manager.addPass(std::move(passes)), ...);
  manager.run(function, analyses.functions());
  analyses.forget(function);
}

// The product that a sum or a difference may take into a multiply-add, or null.
Instruction* fusable_product(Instruction& sum, unsigned operand) {
  auto* product = dyn_cast<Instruction>(sum.getOperand(operand));
  const bool fuses = product && product->getOpcode() == Instruction::FMul && product->hasOneUse() &&
                     product->hasAllowContract() && sum.hasAllowContract();
  return fuses ? product : nullptr;
}

void fuse(Instruction& sum) {
  const unsigned side = fusable_product(sum, 0) ? 0 : 1;
  Instruction* product = fusable_product(sum, side);
  if (!product) return;
  IRBuilder<> code(&sum);
  Value* factor = product->getOperand(0);
  Value* rest = sum.getOperand(1 - side);
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& negated = side == 0 ? rest : factor;
    negated = code.CreateFNeg(negated);
  }
  sum.replaceAllUsesWith(
      code.CreateIntrinsic(Intrinsic::fmuladd, {sum.getType()}, {factor, product->getOperand(1), rest}));
  sum.eraseFromParent();
  product->eraseFromParent();
}

// Hints that hold for one thread, and mean nothing for a vector of them.
bool is_only_a_hint(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getType()->isVoidTy() &&
         (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch);
}

}  // namespace

void tidy(Function& function, Analyses& analyses) {
  for (bool has_changed = true; has_changed;) {
    run_passes(function, analyses, SROAPass(SROAOptions::PreserveCFG), EarlyCSEPass());
    has_changed = false;
    for (BasicBlock& block : function) has_changed |= ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
    has_changed |= removeUnreachableBlocks(function);
    for (BasicBlock& block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
  }
}

void drop_dead_code(Function& function, Analyses& analyses) { run_passes(function, analyses, ADCEPass()); }

void learn_from_branches(Function& function, Analyses& analyses) {
  run_passes(function, analyses, InstCombinePass(), EarlyCSEPass(), InstCombinePass());
}

void optimise(Function& function, Analyses& analyses) {
  // A second round unrolls the loops whose bounds the first one took out of an array.
  for (int round = 0; round < 2; ++round) {
    LoopPassManager hoisting;
    hoisting.addPass(LoopRotatePass());
    hoisting.addPass(LICMPass(LICMOptions()));
    LoopPassManager unrolling;
    unrolling.addPass(UnrollShortLoops(Triple::x86_64, kMostUnrolled));
    unrolling.addPass(LoopFullUnrollPass(/*OptLevel=*/3));
    run_passes(function, analyses, InstCombinePass(), LowerConstantIntrinsicsPass(), SimplifyCFGPass(),
               createFunctionToLoopPassAdaptor(std::move(hoisting), /*UseMemorySSA=*/true),
               createFunctionToLoopPassAdaptor(std::move(unrolling)), SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass());
  }
  run_passes(function, analyses, InstCombinePass(), SimplifyCFGPass(), SROAPass(SROAOptions::ModifyCFG), ADCEPass(),
             InstCombinePass());
}

void fuse_products(Function& function) {
  SmallVector<Instruction*> sums;
  for (Instruction& each : instructions(function)) {
    if (each.getOpcode() == Instruction::FAdd || each.getOpcode() == Instruction::FSub) sums.push_back(&each);
  }
  for (Instruction* sum : sums) fuse(*sum);
  for (Instruction& each : instructions(function)) {
    if (isa<FPMathOperator>(each)) each.setHasAllowContract(false);
  }
}

void normalise(Function& function, Analyses& analyses) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (is_only_a_hint(instruction)) instruction.eraseFromParent();
  }
  ScalarizerPassOptions scalars;
  scalars.ScalarizeLoadStore = true;
  run_passes(function, analyses, ScalarizerPass(scalars), DCEPass(), LowerSwitchPass(), FixIrreduciblePass(),
             LoopSimplifyPass(), LCSSAPass());
}

}  // namespace kbt::lanes
