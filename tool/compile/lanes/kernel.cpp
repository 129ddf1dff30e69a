#include "compile/lanes/kernel.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compile/lanes/calls.h"
#include "compile/lanes/common_case.h"
#include "compile/lanes/counters.h"
#include "compile/lanes/in_step.h"
#include "compile/lanes/primitives.h"
#include "compile/lanes/private_memory.h"
#include "compile/lanes/stack.h"
#include "compile/lanes/waits.h"
#include "compile/passes/sites.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr unsigned kWarpSize = 32;
// LLVM's back end takes more than linear time over longer functions.
constexpr unsigned kMostInstructions = 20'000;
constexpr unsigned kMostInstructionsOfCommonCase = 800;
constexpr std::int64_t kLongestShortLoop = 16;
// The locals of a vector's lanes, or of all of a block's threads, must fit the runtime's stack.
constexpr std::uint64_t kMostLocalBytes = 64 << 10;
constexpr std::uint64_t kMostLocalBytesWithBarriers = 4 << 10;

// The first argument of the primitive `position`, as in detail/lanes.h.
enum class Position { thread_x, block_x, size_x, thread_row };

const GlobalValue* thread_local_of(const Value& value) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  return call && call->getIntrinsicID() == Intrinsic::threadlocal_address ? cast<GlobalValue>(call->getArgOperand(0))
                                                                          : nullptr;
}

// Whether a thread may use the instruction to talk to the others of its warp. Shared memory is thread_local.
bool may_talk_to_warp(Instruction& instruction) {
  return instruction.isVolatile() || thread_local_of(instruction) ||
         is_contained({Primitive::pause, Primitive::meet, Primitive::needs_lock_step}, primitive_of(instruction));
}

Value* without_extension(Value* value) {
  return isa<ZExtInst, SExtInst>(value) ? cast<Instruction>(value)->getOperand(0) : value;
}

// Whether each use of the value, extended or not, satisfies `is_good`.
bool all_uses(Value& value, function_ref<bool(User&)> is_good) {
  return all_of(value.users(),
                [&](User* user) { return isa<ZExtInst, SExtInst>(user) ? all_uses(*user, is_good) : is_good(*user); });
}

}  // namespace

Kernel::Kernel(Function& thread, ModuleState& state) : thread_(thread), state_(state) {
  const auto needs_lock_step = [](Instruction& each) { return primitive_of(each) == Primitive::needs_lock_step; };
  has_blocks_ = !calls_of(thread, Primitive::as_warps).empty();
  if (const Instruction* need = has_blocks_ ? find_reachable(&thread, needs_lock_step) : nullptr)
    lock_step_reason_ = need->getOperand(0);

  if (state.is_optimised || lock_step_reason_) {
    Function& copy = private_copy(thread);
    if (prepare(copy)) prepared_ = &copy;
  }
  if (prepared_) {
    needs_own_stack_ |= lanes::needs_own_stack(*prepared_, runs_as_warps_ ? 1 : form_for(Isa::avx512).width);
    if (!runs_as_warps_ && prepared_->getInstructionCount() <= kMostInstructionsOfCommonCase) {
      common_case_ = &private_copy(*prepared_);
      assume_common_case(*common_case_, state.analyses);
    }
  } else {
    needs_own_stack_ = lanes::needs_own_stack(thread, 1);
    watch_scalar_waits();
  }
}

bool Kernel::refuse(const Instruction& where, const std::string& why) {
  obstacle_ = {users_place(where), why};
  return false;
}

bool Kernel::prepare(Function& function) {
  Analyses& analyses = state_.analyses;
  for (Argument& argument : function.args()) {
    if (argument.hasNoAliasAttr()) argument.addAttr(Attribute::ReadOnly);
  }
  // Inlining a caller may show which function a pointer is.
  const bool has_pointers = find_reachable(
      &function, [](Instruction& each) { return isa<CallBase>(each) && cast<CallBase>(each).isIndirectCall(); });
  for (int round = 0; round < (has_pointers ? 3 : 1); ++round) state_.for_lanes.flatten(function);
  if (!take_built_ins(function)) return false;

  runs_as_warps_ = has_blocks_ && find_reachable(&function, may_talk_to_warp, Cold::left_out);
  resolve(function, Primitive::as_warps, runs_as_warps_);
  tidy(function, analyses);
  find_use_of_position(function);
  if (function.getInstructionCount() > kMostInstructions) return refuse(function.front().front(), "it is too long");
  if (runs_as_warps_) keep_in_step(function);
  optimise(function, analyses);
  resolve(function, Primitive::rarely, [](CallInst& call) { return call.getArgOperand(0); });
  resolve(function, Primitive::in_step, 0);
  if (!check_loops(function) || !check_size(function)) return false;
  expand_copies(function);
  normalise(function, analyses);
  fuse_products(function);

  if (const Instruction* wait = find_wait(function, analyses); wait && !lock_step_reason_)
    return refuse(*wait, "this loop may wait for another thread, as for a lock");
  needs_own_stack_ = watch_waits(function, analyses);
  split_counters(function);
  if (runs_as_warps_) {
    spread_locals(function, kWarpSize);
    cuts_ = cut_at_barriers(function);
  } else {
    resolve(function, Primitive::resume, 0);
  }
  normalise(function, analyses);

  const Nest nest(function);
  const Shapes shapes(nest);
  measure(function, shapes);
  return check_meetings(function, shapes);
}

// Makes threadIdx and its like locals, which become registers.
bool Kernel::take_built_ins(Function& function) {
  DenseMap<const GlobalValue*, AllocaInst*> locals;
  resolve(function, Primitive::own, [&](CallInst& call) {
    const GlobalValue* variable = thread_local_of(*call.getArgOperand(0));
    locals[variable] = IRBuilder<>(&function.front().front()).CreateAlloca(variable->getValueType());
    return nullptr;
  });
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    AllocaInst* local = locals.lookup(thread_local_of(instruction));
    if (!local) continue;
    instruction.replaceAllUsesWith(local);
    instruction.eraseFromParent();
  }
  tidy(function, state_.analyses);

  const auto needs_its_lane = [&](Instruction& each) {
    return locals.contains(thread_local_of(each)) || (has_blocks_ && primitive_of(each) == Primitive::needs_lock_step);
  };
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (const Instruction* use = call ? find_reachable(possible_callees(*call), needs_its_lane) : nullptr) {
      return refuse(users_place(*call).file.empty() ? *use : *call,
                    "this function uses its thread's position or waits, and cannot be inlined: it is recursive, "
                    "called through a pointer, too large, or has large locals");
    }
  }
  return true;
}

// A kernel that knows its column only as blockIdx.x * blockDim.x + threadIdx.x cannot tell a row of blocks from one
// long block, whose vectors are all full.
void Kernel::find_use_of_position(Function& function) {
  const auto is = [](Value* value, Position position) {
    value = without_extension(value);
    return primitive_of(*value) == Primitive::position &&
           Position(constant_argument(*cast<CallInst>(value), 0)) == position;
  };
  const auto joins = [&](Value* value, unsigned opcode, auto is_one, auto is_other) {
    auto* operation = dyn_cast<BinaryOperator>(without_extension(value));
    return operation && operation->getOpcode() == opcode &&
           ((is_one(operation->getOperand(0)) && is_other(operation->getOperand(1))) ||
            (is_one(operation->getOperand(1)) && is_other(operation->getOperand(0))));
  };
  const auto is_origin = [&](Value* value) {
    return joins(
        value, Instruction::Mul, [&](Value* x) { return is(x, Position::block_x); },
        [&](Value* x) { return is(x, Position::size_x); });
  };
  const auto is_column = [&](User& user) {
    return joins(&user, Instruction::Add, is_origin, [&](Value* x) { return is(x, Position::thread_x); });
  };

  drop_dead_code(function, state_.analyses);
  joins_blocks_ = has_blocks_ && !runs_as_warps_;
  for (CallInst* call : calls_of(function, Primitive::position)) {
    if (is(call, Position::thread_x)) joins_blocks_ &= all_uses(*call, is_column);
    if (is(call, Position::block_x))
      joins_blocks_ &= all_uses(*call, [&](User& user) { return is_origin(&user) && all_uses(user, is_column); });
    reads_rows_ |= is(call, Position::thread_row);
  }
  resolve(function, Primitive::position, [](CallInst& call) { return call.getArgOperand(1); });
}

// Keeps a kernel with a long kb::sum_of scalar. Lanes would gather a column of their rows in each round, where one
// thread can load a whole vector of its own row.
bool Kernel::check_loops(Function& function) {
  for (const CallInst* loop : calls_of(function, Primitive::long_loop)) {
    const auto* count = dyn_cast<ConstantInt>(loop->getArgOperand(0));
    if (has_blocks_ || (count && count->getSExtValue() <= kLongestShortLoop)) continue;
    has_long_loops_ = true;
    return refuse(*loop, "this loop runs as a vector itself");
  }
  resolve(function, Primitive::long_loop, 0);
  return true;
}

bool Kernel::check_size(Function& function) {
  const std::optional<std::uint64_t> bytes = local_bytes(function);
  const std::uint64_t most =
      calls_of(function, Primitive::pause).empty() ? kMostLocalBytes : kMostLocalBytesWithBarriers;
  for (Instruction& instruction : instructions(function)) {
    if (isa<AllocaInst>(instruction) && bytes.value_or(most + 1) > most)
      return refuse(instruction, "its local arrays take more than " + std::to_string(most >> 10) + " KiB a thread");
    if (instruction.isTerminator() && !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction))
      return refuse(instruction, "this jump has no vector form");
    if (!can_be_widened(instruction.getType())) return refuse(instruction, "this type has no vector form");
  }
  return true;
}

// Lanes that have parted may meet in two copies of one barrier, or in two warp operations. Only fibers can do that.
bool Kernel::check_meetings(Function& function, const Shapes& shapes) {
  for (const auto& [k, one] : enumerate(cuts_.all)) {
    for (const Cut& other : ArrayRef(cuts_.all).take_front(k)) {
      if ((one.line == other.line || !one.line || !other.line) && shapes.are_apart(*one.block, *other.block))
        return refuse(*one.block->getTerminator(), "threads may come to this barrier from both sides of a branch");
    }
  }
  const SmallVector<CallInst*> meetings = calls_of(function, Primitive::meet);
  for (const auto [k, one] : enumerate(meetings)) {
    for (const CallInst* other : ArrayRef(meetings).take_front(k)) {
      if (shapes.are_apart(*one->getParent(), *other->getParent()))
        return refuse(*one, "both sides of a branch that may divide a warp have warp operations");
    }
  }
  return true;
}

void Kernel::measure(Function& function, const Shapes& shapes) {
  for (Instruction& instruction : instructions(function)) {
    if (!shapes.of(&instruction).is(Shape::Kind::varying)) continue;
    ++varying_values_;
    Type* type = isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
    // An extension is most often a subscript.
    if (!isa<ZExtInst, SExtInst>(instruction)) widest_bytes_ = std::max(widest_bytes_, type->getScalarSizeInBits() / 8);
  }
}

// Chooses the width. A short kernel gets two registers for each value, which hides the latency of its operations. In a
// long kernel they would only spill.
VectorForm Kernel::form_for(Isa isa) const {
  if (runs_as_warps_) return {isa, kWarpSize, reads_rows_ ? 2U : 1U};
  const unsigned register_bytes = 16U << static_cast<unsigned>(isa);
  const bool is_short = varying_values_ <= 150 && local_bytes(*prepared_) == 0;
  const unsigned lanes =
      std::max((is_short ? 2 : 1) * register_bytes / std::bit_floor(widest_bytes_), register_bytes / 4);
  // A vector stays within a row of a block, which is commonly this short.
  const unsigned longest = !has_blocks_ || joins_blocks_ ? 64 : reads_rows_ ? 16 : kWarpSize;
  return {isa, std::min(lanes, longest)};
}

unsigned Kernel::row_lanes() const {
  return calls_of(*prepared_, Primitive::thread_index).empty() ? 1 : kWarpSize / form_for(Isa::avx512).parts;
}

// Applies waits.h to a kernel that stays scalar. Only a copy with its helpers inlined shows what a loop's exits depend
// on. That copy replaces the thread function only if it has a wait.
void Kernel::watch_scalar_waits() {
  if (!find_reachable(&thread_, may_poll, Cold::left_out)) return;
  Function& copy = private_copy(thread_);
  state_.for_scalars.flatten(copy);
  normalise(copy, state_.analyses);
  if (!watch_waits(copy, state_.analyses)) return;
  thread_.replaceUsesWithIf(&copy, [](Use& use) { return primitive_of(*use.getUser()) == Primitive::none; });
  needs_own_stack_ = true;
}

}  // namespace kbt::lanes
