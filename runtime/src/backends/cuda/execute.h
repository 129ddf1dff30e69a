// Runs a call on a GPU: places its data, launches, and brings the results back.
#pragma once

#include "backends/cuda/gpu_stream.h"
#include "call/call.h"

namespace kbrt::cuda {

// Only queues the call, unless it has host memory or is a debug build's.
void execute(Gpu& gpu, GpuStream& stream, const Call& call);

}  // namespace kbrt::cuda
