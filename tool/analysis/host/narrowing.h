// Extents have 64 bits, and most CUDA code takes an int.
#pragma once

#include "analysis/host/host_code.h"

namespace kbt {

// Anchors a check wherever host code narrows something that it worked out from an extent. Returns false if there is
// such a place that can have none.
bool check_narrowing(const Program& program, const HostCode& code);

}  // namespace kbt
