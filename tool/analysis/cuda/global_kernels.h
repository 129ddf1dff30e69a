// The __global__ kernels that the command line names.
#pragma once

#include <string>

#include "analysis/program.h"

namespace kbt {

// Text to follow the source, which instantiates each `--bind 'name<arguments>'` if the source has that template.
std::string instantiations(const Selection& selection);

void import_global_kernels(Program& program);

}  // namespace kbt
