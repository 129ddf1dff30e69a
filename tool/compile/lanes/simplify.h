// LLVM's scalar passes, in the selection that suits a thread function.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/PassManager.h>

#include <memory>

namespace kbt::lanes {

// LLVM's analyses, for the passes below. They know no target, because all instruction sets share the result.
class Analyses {
 public:
  Analyses();
  ~Analyses();

  // A result is valid until the function changes. Call `forget` then.
  template <class Analysis>
  typename Analysis::Result& get(llvm::Function& function) {
    return functions().getResult<Analysis>(function);
  }
  void forget(llvm::Function& function);
  llvm::FunctionAnalysisManager& functions();

 private:
  struct Managers;
  std::unique_ptr<Managers> managers_;
};

// Puts locals in registers, and drops what constants make dead. It copies no code, and reorders no accesses.
void tidy(llvm::Function& function, Analyses& analyses);

void drop_dead_code(llvm::Function& function, Analyses& analyses);

// Simplifies the code after each branch by what the branch has tested.
void learn_from_branches(llvm::Function& function, Analyses& analyses);

// Hoists, unrolls and simplifies. A function whose lanes can talk must go through `keep_in_step` first.
void optimise(llvm::Function& function, Analyses& analyses);

// Chooses the products and sums that are fused, so that every copy of the function rounds alike.
void fuse_products(llvm::Function& function);

// Leaves only what `widen` takes: scalar values, branches with at most two ways, and loops in canonical form.
void normalise(llvm::Function& function, Analyses& analyses);

}  // namespace kbt::lanes
