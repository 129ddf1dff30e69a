// tiled_index and tile_barrier, which tell a thread where it is in its tile and let it wait for the others.
#pragma once

#include <kernelbind/amp/parts/coordinates.h>

namespace Concurrency::inline KB_BACKEND {

// The barrier's methods are always inlined. On the CPU each source has its own threadIdx, and a copy that the linker
// took from another source would read the wrong one.
#if KB_NVCC
#define KB_AMP_WAIT(name) \
  __device__ __forceinline__ void name() const { __syncthreads(); }
#elif defined(_MSC_VER)
#define KB_AMP_WAIT(name) \
  KB_WAITS __forceinline void name(KB_CALL_SITE) const { __syncthreads(file, line); }
#else
#define KB_AMP_WAIT(name) \
  KB_WAITS __attribute__((always_inline)) void name(KB_CALL_SITE) const { __syncthreads(file, line); }
#endif

class tile_barrier {
 public:
  KB_AMP_WAIT(wait)
  KB_AMP_WAIT(wait_with_all_memory_fence)
  KB_AMP_WAIT(wait_with_global_memory_fence)
  KB_AMP_WAIT(wait_with_tile_static_memory_fence)
};

#undef KB_AMP_WAIT

KB_AMP_KERNEL_ONLY void all_memory_fence(const tile_barrier& /*barrier*/) { __threadfence(); }
KB_AMP_KERNEL_ONLY void global_memory_fence(const tile_barrier& /*barrier*/) { __threadfence(); }
KB_AMP_KERNEL_ONLY void tile_static_memory_fence(const tile_barrier& /*barrier*/) { __threadfence_block(); }

template <int D0, int D1 = 0, int D2 = 0>
class tiled_index : public parts::tiling<D0, D1, D2> {
 public:
  static constexpr int rank = parts::tile_shape<D0, D1, D2>::tile_rank;

  KB_INLINE tiled_index(const index<rank>& in_all, const index<rank>& in_tile, const index<rank>& of_tile,
                        const index<rank>& origin, const tile_barrier& shared)
      : global(in_all), local(in_tile), tile(of_tile), tile_origin(origin), barrier(shared) {}

  KB_INLINE operator index<rank>() const { return global; }

  const index<rank> global;
  const index<rank> local;
  const index<rank> tile;
  const index<rank> tile_origin;
  const tile_barrier barrier;
};

}  // namespace Concurrency::inline KB_BACKEND
