#include "compile/lanes/in_turn.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr StringLiteral kAddInTurn = "kb_add_in_turn";

}  // namespace

void describe_additions_in_turn(Module& module) {
  Function* function = module.getFunction(kAddInTurn);
  if (!function) return;
  function->setWillReturn();
  function->setOnlyAccessesArgMemory();
}

void lower_additions_in_turn(Module& module) {
  Function* function = module.getFunction(kAddInTurn);
  if (!function) return;
  for (User* user : make_early_inc_range(function->users())) {
    auto* call = cast<CallInst>(user);
    Value* address = call->getArgOperand(0);
    Value* value = call->getArgOperand(1);
    IRBuilder<> code(call);
    Value* old = code.CreateLoad(value->getType(), address);
    code.CreateStore(value->getType()->isIntegerTy() ? code.CreateAdd(old, value) : code.CreateFAdd(old, value),
                     address);
    call->eraseFromParent();
  }
  function->eraseFromParent();
}

}  // namespace kbt::lanes
