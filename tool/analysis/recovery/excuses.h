// Sorts Clang's errors into the user's mistakes, and those that only mean that the code needs the CUDA toolkit, whose
// headers are never read.
#pragma once

#include "analysis/recovery/declarations.h"
#include "analysis/source/input.h"

namespace kbt {

// A declaration is excused if one of its errors is at a name of the toolkit, or if it uses what an excused declaration
// failed to declare. Such a declaration is marked as not for the CPU, and its messages are dropped, because one unknown
// type causes many. Only a name that nvcc would not find either is still reported.
void excuse_toolkit_errors(const Reading& reading, Declarations& declarations);

}  // namespace kbt
