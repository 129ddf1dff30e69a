// Gives __attribute__((flatten)) the meaning that it has in GCC: all calls are inlined, at any depth.
//
// The loops of backend/cpu/launch.h rely on that to vectorise a kernel, and to compile its helpers for AVX2 and
// AVX-512. Clang only marks the flattened function's own calls as always-inline. This pass marks the calls of all that
// those reach.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compile/passes/passes.h"

namespace kbt {
namespace {

// Helpers that each call the next several times would grow without bound. LLVM decides about those of this many
// instructions, counted before any optimisation.
constexpr std::uint64_t kLargestInlined = 200'000;

llvm::SmallVector<llvm::CallBase*> calls_of_definitions(llvm::Function& function) {
  llvm::SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()) calls.push_back(call);
  }
  return calls;
}

// The functions that may be forced inline, with their sizes once their own calls have been.
llvm::DenseMap<const llvm::Function*, std::uint64_t> inlinable_functions(llvm::Module& module) {
  llvm::DenseMap<const llvm::Function*, std::uint64_t> sizes;
  llvm::CallGraph graph(module);
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {  // Callees come first.
    llvm::Function* function = group->front()->getFunction();
    if (group.hasCycle() || !function || function->isDeclaration() || function->isInterposable() ||
        function->hasFnAttribute(llvm::Attribute::NoInline) || function->hasFnAttribute(llvm::Attribute::Cold)) {
      continue;
    }
    std::uint64_t size = function->getInstructionCount();
    for (const llvm::CallBase* call : calls_of_definitions(*function)) size += sizes.lookup(call->getCalledFunction());
    if (size <= kLargestInlined) sizes[function] = size;
  }
  return sizes;
}

}  // namespace

void flatten_fully(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> reached;
  for (llvm::Function& function : module) {
    for (const llvm::CallBase* call : calls_of_definitions(function)) {
      if (call->getAttributes().hasFnAttr(llvm::Attribute::AlwaysInline)) reached.insert(call->getCalledFunction());
    }
  }
  if (reached.empty()) return;
  const auto inlinable = inlinable_functions(module);
  for (std::size_t k = 0; k < reached.size(); ++k) {
    llvm::Function& caller = *reached[k];
    for (llvm::CallBase* call : calls_of_definitions(caller)) {
      llvm::Function* callee = call->getCalledFunction();
      // Forced inlining does not check that the caller has the callee's instruction set.
      const bool is_alike = callee->getFnAttribute("target-features") == caller.getFnAttribute("target-features");
      if (!is_alike || !inlinable.contains(callee) || call->isNoInline()) continue;
      call->addFnAttr(llvm::Attribute::AlwaysInline);
      reached.insert(callee);
    }
  }
}

}  // namespace kbt
