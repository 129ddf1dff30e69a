#include "compile/lanes/primitives.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <array>

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr StringLiteral kPrefix = "kb_lanes_";

enum class Effect {
  none,       // A function of its arguments and the lane.
  ordered,    // It stays where it is, among the lanes that reach it, but touches none of the kernel's memory.
  clobbering  // As `ordered`, and other threads may have read and written any memory in the meantime.
};

struct Description {
  Primitive primitive;
  StringLiteral name;
  Effect effect;
};

constexpr auto kPrimitives = std::to_array<Description>({
    {Primitive::width, "width", Effect::none},
    {Primitive::needs_own_stack, "needs_own_stack", Effect::none},
    {Primitive::refusal, "refusal", Effect::none},
    {Primitive::trait, "trait", Effect::none},
    {Primitive::run, "run", Effect::clobbering},
    {Primitive::try_whole, "try_whole", Effect::clobbering},
    {Primitive::on, "on", Effect::none},
    {Primitive::as_warps, "as_warps", Effect::none},
    {Primitive::lane, "lane", Effect::none},
    {Primitive::own, "own", Effect::ordered},
    {Primitive::position, "position", Effect::none},
    {Primitive::thread_index, "thread_index", Effect::none},
    {Primitive::rarely, "rarely", Effect::none},
    {Primitive::long_loop, "long_loop", Effect::ordered},
    {Primitive::needs_lock_step, "needs_lock_step", Effect::ordered},
    {Primitive::in_step, "in_step", Effect::clobbering},
    {Primitive::meet, "meet", Effect::clobbering},
    {Primitive::ballot, "ballot", Effect::ordered},
    {Primitive::any_bits, "any_bits", Effect::ordered},
    {Primitive::permute, "permute", Effect::ordered},
    {Primitive::resume, "resume", Effect::clobbering},
    {Primitive::pause, "pause", Effect::clobbering},
    {Primitive::save, "save", Effect::clobbering},
    {Primitive::reload, "reload", Effect::clobbering},
    {Primitive::expect, "expect", Effect::ordered},
    {Primitive::agreed, "agreed", Effect::ordered},
    {Primitive::give_up, "give_up", Effect::ordered},
});

const Description* description_of(const Function& function) {
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.consume_front(kPrefix)) return nullptr;
  const auto* found = find_if(kPrimitives, [&](const Description& each) { return each.name == name; });
  return found == kPrimitives.end() ? nullptr : found;
}

void describe(Function& function, Effect effect) {
  function.setDoesNotThrow();
  function.setWillReturn();
  if (effect == Effect::none) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    return;
  }
  function.setConvergent();
  if (effect == Effect::ordered) function.setOnlyAccessesInaccessibleMemory();
}

}  // namespace

Primitive primitive_of(const Function& function) {
  const Description* description = description_of(function);
  return description ? description->primitive : Primitive::none;
}

Primitive primitive_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  // getCalledFunction would give null for `save`  and `reload`, which are called with many types.
  const auto* callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee ? primitive_of(*callee) : Primitive::none;
}

SmallVector<CallInst*> calls_of(Function& function, Primitive primitive) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (primitive_of(instruction) == primitive) calls.push_back(cast<CallInst>(&instruction));
  }
  return calls;
}

void resolve(Function& function, Primitive primitive, function_ref<Value*(CallInst&)> value) {
  for (CallInst* call : calls_of(function, primitive)) {
    if (Value* result = value(*call)) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

void resolve(Function& function, Primitive primitive, std::uint64_t constant) {
  resolve(function, primitive, [&](CallInst& call) -> Value* {
    return call.getType()->isVoidTy() ? nullptr : ConstantInt::get(call.getType(), constant);
  });
}

CallInst* call_primitive(IRBuilderBase& code, Primitive primitive, Type* result, ArrayRef<Value*> arguments) {
  const Description& description =
      *find_if(kPrimitives, [&](const Description& each) { return each.primitive == primitive; });
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  FunctionCallee callee = code.GetInsertBlock()->getModule()->getOrInsertFunction(
      (kPrefix + description.name).str(), FunctionType::get(result, types, /*isVarArg=*/false));
  describe(*cast<Function>(callee.getCallee()), description.effect);
  return code.CreateCall(callee, arguments);
}

std::uint64_t constant_argument(const CallInst& call, unsigned position) {
  return cast<ConstantInt>(call.getArgOperand(position))->getZExtValue();
}

void describe_primitives(Module& module) {
  for (Function& function : module) {
    if (const Description* description = description_of(function)) describe(function, description->effect);
    if (primitive_of(function) == Primitive::thread_index)
      function.addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, kMostThreads)));
  }
}

}  // namespace kbt::lanes
