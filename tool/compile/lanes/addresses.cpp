#include "compile/lanes/addresses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace kbt::lanes {

using namespace llvm;

namespace {

SmallVector<const Value*> objects_of(const Value* address) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

bool is_thread_local(const Value* object) {
  const auto* address = dyn_cast<IntrinsicInst>(object);
  const auto* variable = dyn_cast<GlobalValue>(object);
  return (address && address->getIntrinsicID() == Intrinsic::threadlocal_address) ||
         (variable && variable->isThreadLocal());
}

}  // namespace

bool is_shared(const Value* address) { return all_of(objects_of(address), is_thread_local); }

bool is_local(const Value* address) { return all_of(objects_of(address), IsaPred<AllocaInst>); }

// A kernel's arguments are loaded from what its thread function is given, and point to the caller's memory.
bool may_be_shared(const Value* address) {
  return any_of(objects_of(address), [](const Value* object) {
    if (const auto* load = dyn_cast<LoadInst>(object))
      return !isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
    return is_thread_local(object) || !isa<AllocaInst, Argument, Constant>(object);
  });
}

}  // namespace kbt::lanes
