// C++ AMP: what has restrict(amp) is device code, and its lambdas and swizzles are respelled for the compilers.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Whether it has restrict(amp), with or without cpu.
bool runs_on_accelerator(const clang::FunctionDecl& function);
bool runs_only_on_accelerator(const clang::FunctionDecl& function);

// For all of the source, because nvcc compiles all of it.
void prepare_amp(Program& program);

}  // namespace kbt
