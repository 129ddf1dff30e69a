// Moves a DLL's large and over-aligned thread_local variables to the heap. They are mostly __shared__ arrays.
//
// Windows copies a DLL's thread storage for every thread of the process, whether or not it ever runs a kernel, and the
// file holds all of its zeros. Wine aligns it to 16 bytes, whatever the DLL asks for. So such a variable becomes a
// thread_local pointer, and the first function that uses it on a thread allocates it: see runtime/windows/support.cpp.
//
// This runs last, so that the optimiser sees plain variables that no pointer can alias.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/passes/windows.h"

namespace kbt {
namespace {

constexpr std::uint64_t kMostBytesInPlace = 1024;
constexpr std::uint64_t kMostAlignmentInPlace = 16;

struct HeapVariable {
  llvm::GlobalVariable* slot;
  std::uint64_t bytes;
  std::uint64_t alignment;
  llvm::Constant* initial;  // A null pointer for zeros.
};

// Makes the pointer that stands for a variable. Every source that declares the variable gets the same one.
llvm::GlobalVariable* make_slot(llvm::GlobalVariable& variable) {
  llvm::Module& module = *variable.getParent();
  auto* pointer = llvm::PointerType::getUnqual(module.getContext());
  const auto linkage =
      variable.hasLocalLinkage() ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::LinkOnceODRLinkage;
  auto* slot = new llvm::GlobalVariable(module, pointer, false, linkage, llvm::ConstantPointerNull::get(pointer),
                                        variable.getName() + ".slot", nullptr, variable.getThreadLocalMode());
  if (!slot->hasLocalLinkage()) slot->setComdat(module.getOrInsertComdat(slot->getName()));
  slot->setDSOLocal(true);
  return slot;
}

// Returns the address of the thread's copy, which it works out at the start of `function`.
llvm::Value* address_in(llvm::Function& function, const HeapVariable& variable) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  // An alloca outside the first block would be dynamic.
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::drop_begin(entry))) {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local && local->isStaticAlloca()) instruction.moveBefore(entry.begin());
  }
  const llvm::BasicBlock::iterator rest = entry.getFirstNonPHIOrDbgOrAlloca();
  llvm::IRBuilder<> code(&entry, rest);
  llvm::Type* pointer = code.getPtrTy();
  llvm::Value* slot = code.CreateThreadLocalAddress(variable.slot);
  llvm::Value* known = code.CreateLoad(pointer, slot);
  llvm::MDNode* rarely = llvm::MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  code.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(code.CreateIsNull(known), rest, false, rarely));

  const llvm::FunctionCallee allocate = function.getParent()->getOrInsertFunction(
      "kb_allocate_thread_local", pointer, pointer, code.getInt64Ty(), code.getInt64Ty(), pointer);
  llvm::CallInst* made = code.CreateCall(
      allocate, {slot, code.getInt64(variable.bytes), code.getInt64(variable.alignment), variable.initial});
  code.SetInsertPoint(rest->getParent()->begin());
  llvm::PHINode* address = code.CreatePHI(pointer, 2);
  address->addIncoming(known, &entry);
  address->addIncoming(made, made->getParent());
  return address;
}

void move_to_heap(llvm::GlobalVariable& variable, std::uint64_t bytes, std::uint64_t alignment) {
  const bool is_zero = variable.hasInitializer() && variable.getInitializer()->isNullValue();
  const HeapVariable moved{make_slot(variable), std::max<std::uint64_t>(bytes, 1), alignment,
                           is_zero ? llvm::Constant::getNullValue(variable.getType()) : &variable};
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::MapVector<llvm::Function*, llvm::SmallVector<llvm::Use*>> uses;
  for (llvm::Use& use : variable.uses()) {
    if (auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser())) uses[user->getFunction()].push_back(&use);
  }
  for (const auto& [function, in_function] : uses) {
    llvm::Value* address = address_in(*function, moved);
    for (llvm::Use* use : in_function) {
      auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(use->getUser());
      if (call && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address) {
        call->replaceAllUsesWith(address);
        call->eraseFromParent();
      } else {
        use->set(address);
      }
    }
  }
  // What is left of the variable is the first value of each copy. A debugger must not take it for one.
  variable.setThreadLocal(false);
  variable.eraseMetadata(llvm::LLVMContext::MD_dbg);
  // Nor must a source that has not moved it, as it does not know its size. With another name that fails to link.
  variable.setName(variable.getName() + ".initial");
  if (const llvm::Comdat* old = variable.getComdat()) {
    llvm::Comdat* renamed = variable.getParent()->getOrInsertComdat(variable.getName());
    renamed->setSelectionKind(old->getSelectionKind());
    for (llvm::GlobalObject* member : llvm::to_vector(old->getUsers())) member->setComdat(renamed);
  }
}

}  // namespace

void move_thread_storage_to_heap(llvm::Module& module) {
  const llvm::DataLayout& layout = module.getDataLayout();
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (!variable.isThreadLocal() || !variable.getValueType()->isSized()) continue;
    const std::uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
    const std::uint64_t alignment = layout.getPreferredAlign(&variable).value();
    if (bytes > kMostBytesInPlace || alignment > kMostAlignmentInPlace) move_to_heap(variable, bytes, alignment);
  }
}

}  // namespace kbt
