#include "compile/lanes/in_step.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compile/lanes/addresses.h"
#include "compile/lanes/primitives.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr StringLiteral kMadeConvergent = "kernelbind-made-convergent";

bool may_talk_to_lanes(const Instruction& access) {
  if (access.isVolatile()) return true;
  if (const auto* copy = dyn_cast<MemTransferInst>(&access); copy && may_be_shared(copy->getSource())) return true;
  if (const auto* fill = dyn_cast<MemIntrinsic>(&access)) return may_be_shared(fill->getDest());
  const Value* address = getLoadStorePointerOperand(&access);
  return address && may_be_shared(address);
}

}  // namespace

// No pass copies a call of a convergent function. On the CPU, Clang marks none so.
void forbid_copying_calls(Module& module) {
  if (none_of(module, [](const Function& each) { return primitive_of(each) == Primitive::width; })) return;
  for (Function& function : module) {
    if (function.isDeclaration() || function.isConvergent()) continue;
    function.setConvergent();
    function.addFnAttr(kMadeConvergent);
  }
}

void allow_copying_calls(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(kMadeConvergent)) continue;
    function.setNotConvergent();
    function.removeFnAttr(kMadeConvergent);
  }
}

void keep_in_step(Function& function) {
  for (Instruction* access : to_vector(make_pointer_range(instructions(function)))) {
    if (!may_talk_to_lanes(*access)) continue;
    IRBuilder<> code(access);
    if (!isa<StoreInst>(access)) call_primitive(code, Primitive::in_step, code.getVoidTy());
    code.SetInsertPoint(access->getNextNode());
    if (!isa<LoadInst>(access)) call_primitive(code, Primitive::in_step, code.getVoidTy());
  }
}

}  // namespace kbt::lanes
