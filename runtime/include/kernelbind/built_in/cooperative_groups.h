// Stands in for the CUDA header of this name in the built-in compiler: the CPU's groups, over the GPU's warps.
#pragma once

#include <kernelbind/built_in/threads.h>
#include <kernelbind/built_in/warp.h>

#include <algorithm>

#define KB_BLOCK_LEVEL __attribute__((always_inline, nodebug))
#define KB_WAITS KB_BLOCK_LEVEL
// The CPU passes each wait's line along, for its message about divergence. The functions below drop it.
#define KB_CALL_SITE const char *file = nullptr, int line = 0

namespace kb::inline KB_BACKEND::detail::emulation {

KB_INTRINSIC unsigned thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

template <class T>
KB_INTRINSIC T shuffle(shuffle_kind kind, unsigned mask, T value, unsigned operand, int width, const char*, int) {
  return gpu::shuffle(kind, mask, value, static_cast<int>(operand), width);
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

namespace cooperative_groups {

KB_INTRINSIC void __syncthreads(const char*, int) { ::__syncthreads(); }
KB_INTRINSIC void __syncwarp(unsigned mask, const char*, int) { ::__syncwarp(mask); }
KB_INTRINSIC int __any_sync(unsigned mask, int vote, const char*, int) { return ::__any_sync(mask, vote); }
KB_INTRINSIC int __all_sync(unsigned mask, int vote, const char*, int) { return ::__all_sync(mask, vote); }
KB_INTRINSIC unsigned __ballot_sync(unsigned mask, int vote, const char*, int) {
  return ::__ballot_sync(mask, vote) & mask;
}
template <class T>
KB_INTRINSIC unsigned __match_any_sync(unsigned mask, T value, const char*, int) {
  return ::__match_any_sync(mask, value);
}
template <class T>
KB_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int* all_match, const char*, int) {
  return ::__match_all_sync(mask, value, all_match);
}

}  // namespace cooperative_groups

KB_BEGIN_BOTH_SIDES
#include <kernelbind/compat/cooperative_groups.h>
KB_END_BOTH_SIDES
