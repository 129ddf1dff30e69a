// The operations' kernels by name. Each .cu file is a module, which a GPU compiles when it first needs it.
#pragma once

#include <string_view>

#include "backends/cuda/gpu.h"

namespace kbrt::cuda::algorithms {

// These need the GPU's context. They throw KB_ERROR_UNAVAILABLE if the runtime was built without the kernels, or if
// the GPU or its driver is too old for them.
Function find_kernel(Gpu& gpu, std::string_view name);
// Loads the module of a .cu file, which is named without its extension.
void load_module(Gpu& gpu, std::string_view source);

}  // namespace kbrt::cuda::algorithms
