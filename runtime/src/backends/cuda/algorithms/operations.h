// The whole-array operations on a GPU. The .cu files here are their kernels, which the runtime holds as PTX.
#pragma once

#include "algorithms/operation.h"
#include "backends/cuda/gpu_stream.h"

namespace kbrt::cuda::algorithms {

// As in OperationRunner.
void accept(Gpu& gpu, const Operation& operation);
void run(GpuStream& stream, const Operation& operation);

}  // namespace kbrt::cuda::algorithms
