// The marks that make a declaration an export, as the preprocessor's tokens show them. The tokens have them before
// there is an AST, and also where Clang dropped the declaration.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

enum class Mark {
  none,
  index_kernel,   // KB_KERNEL
  host_function,  // KB_EXPORT
  global_kernel,  // __global__
  constant,       // __constant__
  dll_export,     // __declspec(dllexport)
  visibility,     // __attribute__((visibility("default")))
};

// The mark that the tokens start with.
Mark mark_at(const Unit& unit, llvm::ArrayRef<clang::Token> tokens);

}  // namespace kbt
