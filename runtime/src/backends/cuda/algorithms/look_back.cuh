// Gives each tile the sum of the tiles before it, within one launch: the decoupled look-back of Merrill and Garland's
// "Single-pass Parallel Prefix Scan with Decoupled Look-back". A tile publishes its own sum at once, and its running
// sum when it knows that. It waits only for tiles of lower blocks. CUDA does not promise to start those first, but its
// GPUs do, and CUB's scan counts on that too.
//
// How far a tile must look back depends on timing. So floats are added from the running sum that was found onward, one
// tile at a time, which gives the same bits wherever that was.
#pragma once

#include "backends/cuda/algorithms/threads.cuh"

namespace kbrt::cuda::algorithms {

enum Progress : uint32_t { kNothing, kOwnSum, kRunningSum };

template <int Bytes>
struct Unsigned {
  using Type = uint32_t;
};
template <>
struct Unsigned<8> {
  using Type = uint64_t;
};
template <class T>
using BitsOf = typename Unsigned<sizeof(T)>::Type;

// Each half of a state has 32 bits of the sum beside the progress, so no fence is needed between them.
template <class T>
KB_DEVICE void publish(TileState& state, Progress progress, T sum) {
  const uint64_t bits = __builtin_bit_cast(BitsOf<T>, sum);
  volatile uint64_t* halves = state.halves;
  halves[0] = uint64_t{progress} << 32 | static_cast<uint32_t>(bits);
  if (sizeof(T) == 8) halves[1] = uint64_t{progress} << 32 | bits >> 32;
}

template <class T>
KB_DEVICE Progress inspect(const TileState& state, T& sum) {
  const volatile uint64_t* halves = state.halves;
  const uint64_t low = halves[0];
  const uint64_t high = sizeof(T) == 8 ? halves[1] : low;
  sum = __builtin_bit_cast(T, static_cast<BitsOf<T>>(high << 32 | static_cast<uint32_t>(low)));
  return low >> 32 == high >> 32 ? static_cast<Progress>(low >> 32) : kNothing;
}

// A whole warp calls this. Each lane looks at one tile, the nearest first.
template <class T>
KB_DEVICE T sum_of_earlier_tiles(TileState* states, T own) {
  constexpr bool kIsExact = T{1} / 2 == 0;
  constexpr int kFarthest = 8 * kWarp;
  KB_SHARED T seen[kFarthest];

  if (lane() == 0) publish(states[block()], kOwnSum, own);
  T before = 0;
  for (int distance = 0;;) {
    const int64_t tile = block() - 1 - distance - lane();
    T sum = 0;
    const Progress progress = tile < 0 ? kRunningSum : inspect(states[tile], sum);
    const uint32_t complete = ballot(progress == kRunningSum);
    const uint32_t needed = complete ^ (complete - 1);  // The lanes up to the first complete one, or all.
    if ((ballot(progress == kNothing) & needed) != 0) continue;
    if constexpr (kIsExact) {
      before += sum_of_warp((needed >> lane() & 1) != 0 ? sum : 0);
    } else {
      if (complete == 0 && distance + kWarp == kFarthest) continue;
      seen[distance + lane()] = (needed >> lane() & 1) != 0 ? sum : 0;
      if (complete != 0) {
        sync_warp();
        for (int end = (distance + count_of(needed) + 7) / 8 * 8; end > 0; end -= 8) {
#pragma unroll
          for (int k = 1; k <= 8; ++k) before += seen[end - k];
        }
      }
    }
    if (complete != 0) break;
    distance += kWarp;
  }
  if (lane() == 0) publish(states[block()], kRunningSum, before + own);
  return before;
}

// The whole block calls this, with each warp's sum. Returns the sum of all earlier warps of the grid.
template <int Threads, class T>
KB_DEVICE T sum_of_earlier_warps(TileState* states, T own) {
  constexpr int kWarps = Threads / kWarp;
  KB_SHARED T sums[kWarps];
  if (lane() == 0) sums[warp()] = own;
  __syncthreads();
  if (warp() == 0) {
    const T running = sum_to_lane(lane() < kWarps ? sums[lane()] : 0);
    const T earlier = from_earlier_lane(running, 1);
    const T before = sum_of_earlier_tiles(states, from_lane(running, kWarps - 1));
    if (lane() < kWarps) sums[lane()] = lane() == 0 ? before : before + earlier;
  }
  __syncthreads();
  return sums[warp()];
}

}  // namespace kbrt::cuda::algorithms
