// The __constant__ and __device__ variables that exports read.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Adds a setter for each __constant__ variable that can have one, and refuses the exports that read a variable to which
// nothing can give a value. Call after all other exports have been imported.
void import_constants(Program& program);

}  // namespace kbt
