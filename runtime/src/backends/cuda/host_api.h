// CUDA's runtime API over the driver, for libraries that link no cudart.
#pragma once

#include <kernelbind/cuda_abi.h>

#include "backends/cuda/gpu.h"
#include "host_api/errors.h"

namespace kbrt::cuda::host {

const kb_cuda_api& table();

// Returns the GPU of the thread's context. As with cudart, a thread with no context gets the first GPU's, and keeps it.
Gpu& gpu_of_thread();
// Gives the thread this GPU's context, unless it has one.
void offer_to_thread(Gpu& gpu);

// As host_api::with_result, for a function that takes the thread's GPU first, and runs in its context.
template <auto Function, class... Arguments>
Result on_gpu(Arguments... arguments) noexcept {
  return host_api::result_of([&] {
    Gpu& gpu = gpu_of_thread();
    const Gpu::Scope scope(gpu);
    Function(gpu, arguments...);
  });
}

template <class... Parameters, class... Arguments>
Result call_with_handles(Result(KB_CALL* function)(Parameters...), Arguments... arguments) {
  return function(reinterpret_cast<Parameters>(arguments)...);  // NOLINT(performance-no-int-to-ptr)
}

// Puts one of the driver's functions in the table. Only the types of the handles differ.
template <auto Member, class... Arguments>
Result as_driver(Arguments... arguments) noexcept {
  return host_api::result_of([&] {
    const Gpu::Scope scope(gpu_of_thread());
    host_api::check(call_with_handles(driver().*Member, arguments...));
  });
}

// Each of these fills in its part of the table.
void add_memory_functions(kb_cuda_api& table);
void add_texture_functions(kb_cuda_api& table);

}  // namespace kbrt::cuda::host
