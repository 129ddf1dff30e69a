// The allocations and copies of CUDA's host API, by cudart's rules. Each is the row of kb_cuda_api with its name, and
// needs the GPU's context.
#pragma once

#include <kernelbind/cuda_abi.h>

#include "backends/cuda/gpu.h"

namespace kbrt::cuda::host {

Result allocate(Gpu& gpu, void** memory, std::size_t bytes);
Result allocate_rows(Gpu& gpu, void** memory, std::size_t* pitch, std::size_t row_bytes, std::size_t rows);
Result release(Gpu& gpu, void* memory);
Result allocate_pinned(Gpu& gpu, void** memory, std::size_t bytes, unsigned flags);
Result release_pinned(Gpu& gpu, void* memory);

Result copy(Gpu& gpu, void* to, const void* from, std::size_t bytes, int kind, kb_cuda_order order);
Result copy_rows(Gpu& gpu, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows, int kind, kb_cuda_order order);
Result fill(Gpu& gpu, void* to, int byte, std::size_t bytes, kb_cuda_order order);

Result find_variable(Gpu& gpu, void** memory, std::size_t* bytes, const void* variable);
Result write_variable(Gpu& gpu, const void* variable, const void* from, std::size_t bytes, std::size_t offset, int kind,
                      kb_cuda_order order);
Result read_variable(Gpu& gpu, void* to, const void* variable, std::size_t bytes, std::size_t offset, int kind,
                     kb_cuda_order order);

}  // namespace kbrt::cuda::host
