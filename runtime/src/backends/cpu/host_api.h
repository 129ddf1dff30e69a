// CUDA's runtime API on the CPU, which stands as its only device.
#pragma once

#include <kernelbind/cuda_abi.h>

#include "host_api/errors.h"

namespace kbrt::cpu::host {

const kb_cuda_api& table();

// Each of these fills in its part of the table.
void add_memory_functions(kb_cuda_api& table);
void add_texture_functions(kb_cuda_api& table);
void add_stream_functions(kb_cuda_api& table);

// Frees the arrays of an owner, for cudaDeviceReset.
void free_arrays(const void* owner);

}  // namespace kbrt::cpu::host
