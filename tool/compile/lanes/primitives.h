// The functions of kernelbind/detail/lanes.h, which says what each means, and the few that only the passes write.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>

namespace kbt::lanes {

// The most threads in a block, so the primitive `thread_index` gives less.
constexpr unsigned kMostThreads = 1024;

enum class Primitive {
  none,
  // For entries.
  width,
  needs_own_stack,
  refusal,
  trait,
  run,
  try_whole,
  // For thread functions.
  on,
  as_warps,
  lane,
  own,
  position,
  thread_index,
  rarely,
  long_loop,
  needs_lock_step,
  in_step,
  meet,
  ballot,
  any_bits,
  permute,
  resume,
  pause,
  // barriers.cpp writes these: save(frame, slot, value), and value = reload(frame, slot).
  save,
  reload,
  // common_case.cpp writes these. expect(condition, outcome) gives up unless all lanes have that outcome, and
  // agreed(condition) unless they have the same one, which it gives.
  expect,
  agreed,
  // Tells the entry that this vector has done nothing. A return follows.
  give_up,
};

Primitive primitive_of(const llvm::Function& function);
// `none` for anything but a call of a primitive.
Primitive primitive_of(const llvm::Value& value);

llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function, Primitive primitive);
// Replaces each call with what `value` gives for it, which is null for a primitive without a result.
void resolve(llvm::Function& function, Primitive primitive, llvm::function_ref<llvm::Value*(llvm::CallInst&)> value);
void resolve(llvm::Function& function, Primitive primitive, std::uint64_t constant);
llvm::CallInst* call_primitive(llvm::IRBuilderBase& code, Primitive primitive, llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> arguments = {});
std::uint64_t constant_argument(const llvm::CallInst& call, unsigned position);

// Tells LLVM's passes what each primitive may touch, and which must not be copied or moved.
void describe_primitives(llvm::Module& module);

}  // namespace kbt::lanes
