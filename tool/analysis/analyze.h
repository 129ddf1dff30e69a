// From a source file to its part of the model. analyze.cpp runs the phases:
//
//   dialect/    mends its #include lines, and makes a C source C++
//   classify    what kind of source it is, by its active code
//   amp/repair  makes a C++ AMP source standard C++
//   read        parses it as one back end sees it, and imports its exports
//   values/     reads what --constant selects
//   merge       joins what the back ends saw
//
// One run of `read` is called a *reading*. The folders hold what it calls:
//
//   source/     the user's files, their directives, and what a namespace around them would change
//   recovery/   code that names the CUDA toolkit, whose headers are never read: which errors that explains, which
//               declaration needs which, and what the CPU's text leaves out
//   link/       what it needs of the library's other sources, and what they need of it
//   signature/  an export's parameters and their types
//   device/     what a kernel calls and reads, and whether a GPU can
//   index/      KB_KERNEL functions: their opening calls, and how they use each view
//   cuda/       __global__ kernels and __constant__ variables
//   host/       KB_EXPORT functions and hand-written exports
//   amp/        the kernels of C++ AMP
#pragma once

#include "analysis/source/input.h"

namespace kbt {

// Runs the phases that do not depend on other sources. Returns the input with its files mended, and its contents known.
Input prepare(Input input, Diagnostics& diagnostics);

// Runs the other phases. The result is incomplete after an error.
Source analyze(const Input& input, const Links& links, Diagnostics& diagnostics);

}  // namespace kbt
