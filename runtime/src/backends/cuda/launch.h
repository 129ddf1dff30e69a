// Picks a kernel's variant and block shape, and launches it.
#pragma once

#include "backends/cuda/gpu.h"
#include "call/call.h"

namespace kbrt::cuda {

// One launch of an index kernel.
struct PlannedLaunch {
  Function function;
  kb_launch_config config;
  kb_launch part;  // The kernel's first argument.
};

// Returns the launches that launch_index_kernel makes for the whole range.
std::vector<PlannedLaunch> plan_launches(Gpu& gpu, const Call& call, const Arguments& arguments);
inline void start_kernel(Gpu& gpu, Queue queue, Function function, const kb_launch_config& config,
                         const void* const* arguments) {
  const auto& [grid, block, shared_bytes] = config;
  gpu.check(driver().cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared_bytes,
                                    queue, const_cast<void**>(arguments), nullptr),
            "launching a kernel");
}

// Queues the indices of `box`. All views must lie where the GPU reaches them.
void launch_index_kernel(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                         kb_fault* fault = nullptr);
// Queues a kernel with reducers. Their results go to `wide` as 64-bit words, or if that is null, to the caller's views.
void launch_reduction(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                      std::uint64_t* wide, kb_fault* fault);
// Queues a __global__ kernel, whose caller chose the grid.
void launch_global_kernel(Gpu& gpu, Queue queue, const Call& call, const Arguments& arguments);

}  // namespace kbrt::cuda
