// Picks a kernel's variant and block shape, and launches it.
#pragma once

#include "backends/cuda/gpu.h"
#include "call/call.h"

namespace kbrt::cuda {

struct Variant {
  Function function = nullptr;  // Null if the kernel has no such variant.
  int threads = 0;              // The block size that fills a multiprocessor best.
};
using Functions = std::array<Variant, 4>;  // By KB_CUDA_*.

// Throws KB_ERROR_UNAVAILABLE if the library has no code for this GPU.
const Functions& load_functions(Gpu& gpu, const kb_kernel& kernel);

// Queues the indices of `box`. All views must lie where the GPU reaches them.
void launch(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box, kb_fault* fault = nullptr);
// The same for a kernel with reducers. Their wide values go to `wide`, or if that is null, the results to their places.
void launch_reduction(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                      std::uint64_t* wide, kb_fault* fault);
// The same for a __global__ kernel, whose caller chose the grid.
void launch_blocks(Gpu& gpu, Queue queue, const Call& call, const Arguments& arguments);

}  // namespace kbrt::cuda
