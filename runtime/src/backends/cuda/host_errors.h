// The errors of CUDA's host API. A result of the driver's is one of them as it is.
#pragma once

#include <kernelbind/cuda_errors.h>

#include "backends/cuda/driver.h"

namespace kbrt::cuda {

#define KB_CONSTANT(name, number, text) constexpr Result name = number;
KB_CUDA_ERRORS(KB_CONSTANT)
#undef KB_CONSTANT

// As cudaGetErrorName and cudaGetErrorString.
const char* error_name(Result error) noexcept;
const char* error_text(Result error) noexcept;

}  // namespace kbrt::cuda
