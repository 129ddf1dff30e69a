// The __global__ kernels that the command line names, and the __constant__ data that kernels read.
#pragma once

#include <string>

#include "analysis/program.h"

namespace kbt {

// Text to follow the source, which instantiates each `--bind 'name<arguments>'` if the source has that template.
std::string instantiations(const Selection& selection);

void import_bound_kernels(Program& program);
// Call after all other exports are in.
void import_setters(Program& program);

}  // namespace kbt
