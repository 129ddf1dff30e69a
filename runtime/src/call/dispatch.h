// Hands a checked call to the queue.
#pragma once

#include "call/call.h"
#include "call/placement.h"

namespace kbrt {

// Returns when the call is done if it has host memory or a result, or is a debug build's. Otherwise it may be queued.
void dispatch(Call& call, Placement& placement, Device& device);

}  // namespace kbrt
