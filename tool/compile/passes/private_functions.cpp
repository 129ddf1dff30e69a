// Makes every device function but the kernels private to its source, and readier to be inlined, as nvcc does.
//
// Nothing is linked to a PTX text, so a function that has been inlined everywhere, or that no kernel calls, can go.
// Otherwise the body of each index kernel is compiled once more, by us and then by the driver. A call that
// stays passes its views through local memory, and loses their address space.

#include <llvm/IR/Module.h>

#include "compile/passes/passes.h"

namespace kbt {

void make_device_functions_private(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker() || function.getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
    function.addFnAttr("function-inline-threshold", "20000");  // About 4,000 instructions.
  }
}

}  // namespace kbt
