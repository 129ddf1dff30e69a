// Takes the tests of subscripts out of a GPU's inner loops, so that those can be unrolled and their loads can overlap.
//
// A subscript that changes by a fixed step is in range throughout if it is in the first round and in the last. So that
// is tested once, before the loop, and chooses between a copy without the tests and the loop as it was. The tests are
// the checks of --checks, and the unsigned minimum with which C++ AMP keeps a subscript in range.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compile/passes/passes.h"

namespace kbt {
namespace {

using llvm::Value;

constexpr unsigned kLongestLoop = 400;  // In instructions.

// The outcome that __builtin_expect has promised for a branch.
std::optional<bool> expected_outcome(const llvm::BranchInst& branch) {
  std::uint64_t taken = 0, not_taken = 0;
  if (!branch.isConditional() || !llvm::extractBranchWeights(branch, taken, not_taken)) return {};
  return std::max(taken, not_taken) > 1000 * std::min(taken, not_taken) ? std::optional(taken > not_taken)
                                                                        : std::nullopt;
}

// Writes code before a loop that tells how the loop's tests will come out.
class Forecast {
 public:
  Forecast(llvm::Loop& loop, llvm::ScalarEvolution& evolution)
      : loop_(loop),
        evolution_(evolution),
        code_(loop.getLoopPreheader()->getTerminator()),
        last_round_(evolution.getExitCount(&loop, loop.getLoopLatch())) {}

  // Returns a value that is true only if the condition has this outcome in every round, or null if it cannot make one.
  Value* always(Value* condition, bool outcome) {
    using namespace llvm::PatternMatch;
    if (loop_.isLoopInvariant(condition)) return code_.CreateFreeze(outcome ? condition : code_.CreateNot(condition));
    Value *left = nullptr, *right = nullptr;
    if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      left = always(left, outcome);
      right = left ? always(right, outcome) : nullptr;
      return right ? code_.CreateAnd(left, right) : nullptr;
    }
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(condition);
    if (!test) return nullptr;
    const llvm::CmpInst::Predicate predicate = outcome ? test->getPredicate() : test->getInversePredicate();
    if (predicate == llvm::CmpInst::ICMP_ULT) return always_below(test->getOperand(0), test->getOperand(1));
    return predicate == llvm::CmpInst::ICMP_UGT ? always_below(test->getOperand(1), test->getOperand(0)) : nullptr;
  }

  // Like `always`, for subscript < end. The last subscript is worked out in twice the bits, where nothing wraps.
  Value* always_below(Value* subscript, Value* end) {
    llvm::Type* type = subscript->getType();
    if (!type->isIntegerTy() || !loop_.isLoopInvariant(end) || llvm::isa<llvm::SCEVCouldNotCompute>(last_round_))
      return nullptr;
    const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(subscript));
    if (!series || series->getLoop() != &loop_ || !series->isAffine()) return nullptr;
    Value* first = value_of(series->getStart());
    Value* step = value_of(series->getStepRecurrence(evolution_));
    Value* rounds = value_of(last_round_);
    if (!first || !step || !rounds) return nullptr;

    llvm::Type* wide =
        code_.getIntNTy(2 * std::max(type->getIntegerBitWidth(), rounds->getType()->getIntegerBitWidth()));
    Value* distance = code_.CreateMul(code_.CreateSExt(step, wide), code_.CreateZExt(rounds, wide));
    Value* last = code_.CreateAdd(code_.CreateZExt(first, wide), distance);
    Value* starts_below = code_.CreateICmpULT(first, end);
    return code_.CreateFreeze(code_.CreateAnd(starts_below, code_.CreateICmpULT(last, code_.CreateZExt(end, wide))));
  }

  // A subscript that is always_below something, as a wider integer. That changes by a fixed step too, so an address
  // needs no multiplication.
  Value* extended(Value* subscript, llvm::ZExtInst& extension) {
    const auto* series = llvm::cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(subscript));
    llvm::Type* wide = extension.getType();
    const llvm::SCEV* first = evolution_.getZeroExtendExpr(series->getStart(), wide);
    const llvm::SCEV* step = evolution_.getSignExtendExpr(series->getStepRecurrence(evolution_), wide);
    return llvm::SCEVExpander(evolution_, "wide")
        .expandCodeFor(evolution_.getAddRecExpr(first, step, &loop_, llvm::SCEV::FlagAnyWrap), wide, &extension);
  }

 private:
  Value* value_of(const llvm::SCEV* formula) {
    llvm::SCEVExpander expander(evolution_, "forecast");
    llvm::Instruction* place = &*code_.GetInsertPoint();
    return expander.isSafeToExpandAt(formula, place) ? expander.expandCodeFor(formula, nullptr, place) : nullptr;
  }

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  llvm::IRBuilder<> code_;
  const llvm::SCEV* last_round_;
};

// How to make a loop's copy without tests.
struct Plan {
  llvm::Loop* loop;
  llvm::SmallVector<Value*> forecasts;
  llvm::SmallVector<std::pair<llvm::Use*, Value*>> changes;  // The operands' new values in that copy.
};

Plan plan_for(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  Plan plan{&loop, {}, {}};
  llvm::SmallVector<llvm::Instruction*> body;
  for (llvm::BasicBlock* block : loop.blocks()) llvm::append_range(body, llvm::make_pointer_range(*block));
  // Threads that took different copies could not meet at a barrier or a shuffle.
  const auto meets = [](const llvm::Instruction* each) {
    return llvm::isa<llvm::CallBase>(each) && llvm::cast<llvm::CallBase>(each)->isConvergent();
  };
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || body.size() > kLongestLoop || llvm::any_of(body, meets))
    return plan;

  Forecast forecast(loop, evolution);
  for (llvm::Instruction* each : body) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(each);
    if (const std::optional<bool> outcome = branch ? expected_outcome(*branch) : std::nullopt) {
      Value* holds =
          branch->getParent() == loop.getLoopLatch() ? nullptr : forecast.always(branch->getCondition(), *outcome);
      if (!holds) continue;
      plan.forecasts.push_back(holds);
      plan.changes.emplace_back(&branch->getOperandUse(0), llvm::ConstantInt::getBool(each->getContext(), *outcome));
    }
    const auto* minimum = llvm::dyn_cast<llvm::MinMaxIntrinsic>(each);
    for (unsigned side = 0; minimum && minimum->getIntrinsicID() == llvm::Intrinsic::umin && side < 2; ++side) {
      Value* holds = forecast.always_below(each->getOperand(side), each->getOperand(1 - side));
      if (!holds) continue;
      plan.forecasts.push_back(holds);
      plan.changes.emplace_back(&each->getOperandUse(1 - side), each->getOperand(side));
      auto* extension = each->hasOneUser() ? llvm::dyn_cast<llvm::ZExtInst>(each->user_back()) : nullptr;
      if (!extension || !loop.contains(extension)) continue;
      Value* wide = forecast.extended(each->getOperand(side), *extension);
      for (llvm::Use& use : extension->uses()) {
        if (loop.contains(llvm::cast<llvm::Instruction>(use.getUser()))) plan.changes.emplace_back(&use, wide);
      }
    }
  }
  return plan;
}

void carry_out(const Plan& plan, llvm::LoopInfo& loops, llvm::DominatorTree& dominators) {
  llvm::Loop& loop = *plan.loop;
  llvm::BasicBlock* before = loop.getLoopPreheader();
  llvm::BasicBlock* preheader = llvm::SplitBlock(before, before->getTerminator(), &dominators, &loops);
  llvm::ValueToValueMapTy copies;
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  llvm::Loop* tested = llvm::cloneLoopWithPreheader(preheader, before, &loop, copies, "", &loops, &dominators, blocks);
  llvm::remapInstructionsInBlocks(blocks, copies);
  tested->setLoopAlreadyUnrolled();

  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (llvm::BasicBlock* exit : exits) {
    for (llvm::PHINode& phi : exit->phis()) {
      for (const unsigned k : llvm::seq(phi.getNumIncomingValues())) {
        Value* copy = copies.lookup(phi.getIncomingValue(k));
        phi.addIncoming(copy ? copy : phi.getIncomingValue(k),
                        llvm::cast<llvm::BasicBlock>(copies[phi.getIncomingBlock(k)]));
      }
    }
  }
  before->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> code(before);
  code.CreateCondBr(code.CreateAnd(plan.forecasts), preheader, tested->getLoopPreheader());
  for (const auto& [use, value] : plan.changes) use->set(value);
}

}  // namespace

bool test_ranges_before_loops(llvm::LoopInfo& loops, llvm::DominatorTree& dominators,
                              llvm::ScalarEvolution& evolution) {
  // All plans come first, because the analyses do not follow the copying.
  std::vector<Plan> plans;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) plans.push_back(plan_for(*loop, evolution));
  std::erase_if(plans, [](const Plan& plan) { return plan.changes.empty(); });
  for (const Plan& plan : plans) llvm::formLCSSA(*plan.loop, dominators, &loops, nullptr);
  for (const Plan& plan : plans) carry_out(plan, loops, dominators);
  return !plans.empty();
}

}  // namespace kbt
