// Decides which exports the CPU can run, and what its text leaves out.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Call after all exports have been imported.
void choose_cpu_text(Program& program);

}  // namespace kbt
