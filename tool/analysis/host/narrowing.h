// Finds where host code converts a view's 64-bit extent to the int that most CUDA code takes.
#pragma once

#include "analysis/host/host_code.h"

namespace kbt {

// Records a check wherever host code narrows something that it worked out from an extent. Returns false if some such
// place cannot have a check.
bool check_narrowing(const Program& program, const HostCode& code);

}  // namespace kbt
