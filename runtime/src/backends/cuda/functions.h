// Where a kernel's GPU code comes from. The rest of the back end sees only loaded functions.
#pragma once

#include "backends/cuda/gpu.h"
#include "backends/cuda/repeats.h"
#include "call/kernel.h"
#include "call/launch_check.h"
#include "support/slot.h"

namespace kbrt::cuda {

struct Variant {
  Function function = nullptr;  // Null if the kernel has no such variant.
  int threads = 0;              // For an index kernel, the block size that fills a multiprocessor best.
};

struct Functions {
  const Variant& operator[](int variant) const { return variants[variant]; }

  std::array<Variant, 4> variants;   // By KB_CUDA_*.
  int lanes = 0;                     // The indices that a thread of the packed or stacked variant runs.
  LaunchLimits limits;               // Only for a __global__ kernel.
  std::unique_ptr<Repeats> repeats;  // Null if the kernel's calls cannot be repeated.
};

// Returns the key of the kernel's library in modules.h. Null for a library from nvcc, whose cudart loads its code.
const void* library_with_ptx(const kb_kernel& kernel);

// Returns a KB_CUDA_ variant in the current context, or null if the kernel has none. Throws KB_ERROR_UNAVAILABLE if the
// library has no code for this GPU.
Function find_function(Gpu& gpu, const kb_kernel& kernel, int variant);

// Returns the kernel's variants on this GPU, and loads them all at the first call.
const Functions& functions_of(Gpu& gpu, const Kernel& kernel);
// Returns null if functions_of has not loaded them yet.
inline const Functions* loaded_functions(const Gpu& gpu, const Kernel& kernel) {
  return state_if_any<Functions>(&kernel.device_slots[gpu.position]);
}

}  // namespace kbrt::cuda
