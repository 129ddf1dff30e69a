// Picks a kernel's variant and block shape, and launches it.
#pragma once

#include "backends/cuda/gpu.h"
#include "call/call.h"

namespace kbrt::cuda {

// Queues the indices of `box`. All views must lie where the GPU reaches them.
void launch(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box, kb_fault* fault = nullptr);
// Queues a kernel with reducers. Their wide values go to `wide`, or if that is null, the results to their places.
void launch_reduction(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                      std::uint64_t* wide, kb_fault* fault);
// Queues a __global__ kernel, whose caller chose the grid.
void launch_blocks(Gpu& gpu, Queue queue, const Call& call, const Arguments& arguments);

}  // namespace kbrt::cuda
