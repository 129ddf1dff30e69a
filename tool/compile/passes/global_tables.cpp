// Moves read-only tables from the GPU's constant memory to its global memory, where nvcc has them.
//
// Clang puts every const variable in constant memory. That holds 64 KB in all, and serves a warp one address at a time,
// so a large table would not load and a lookup would be slow. A __constant__ variable that the host can set stays.

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "compile/passes/passes.h"

namespace kbt {

void move_tables_to_global_memory(llvm::Module& module) {
  using namespace llvm;
  for (GlobalVariable& table : make_early_inc_range(module.globals())) {
    if (table.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_CONST || !table.hasInitializer()) continue;
    if (table.isExternallyInitialized()) continue;
    // Clang reaches a variable through a cast to a generic pointer. Any other use counts on the address space.
    table.removeDeadConstantUsers();
    if (!all_of(table.users(),
                [](const User* user) { return isa<ConstantExpr>(user) && isa<AddrSpaceCastOperator>(user); }))
      continue;

    auto* moved =
        new GlobalVariable(module, table.getValueType(), table.isConstant(), table.getLinkage(), table.getInitializer(),
                           "", &table, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
    moved->copyAttributesFrom(&table);
    moved->takeName(&table);
    for (User* cast : to_vector(table.users())) {
      cast->replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, cast->getType()));
    }
    table.removeDeadConstantUsers();
    table.eraseFromParent();
  }
}

}  // namespace kbt
