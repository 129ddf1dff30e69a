// Lets host code read a `__device__ const` table, as nvcc does. Clang would give the host's copy no value.
#pragma once

#include <clang/CodeGen/CodeGenAction.h>

namespace kbt {

// Compiles to an object file. On the host side of a CUDA source, such a table becomes a plain constant.
class EmitObjectWithTables : public clang::EmitObjAction {
 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override;
};

}  // namespace kbt
