// Finds the exports that run on the host, KB_EXPORT and hand-written ones, and imports each.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Call after the index kernels have been imported.
void import_host_functions(Program& program);

}  // namespace kbt
