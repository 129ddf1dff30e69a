// Finds the index kernels of one reading, and imports each.
#pragma once

#include "analysis/program.h"

namespace kbt {

void import_index_kernels(Program& program);

}  // namespace kbt
