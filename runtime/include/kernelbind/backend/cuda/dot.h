// kb::dot on a GPU. If each thread read a row of its own, a warp's load would touch 32 cache lines. So each eight lanes
// are a team, which reads its members' rows one after another, a whole line at a time.
//
// That takes a whole warp with rows of one length. Any other thread does its team's work alone, and adds the same
// numbers in the same order, so the result does not depend on what its neighbours do.
#pragma once

#include <kernelbind/detail/config.h>

#include <cstdint>
#include <type_traits>

namespace kb::inline KB_BACKEND::detail {

constexpr int team_lanes = 8;

template <class T>
using dot_result = decltype(T{} * T{});

// The type that the products add up in, which for integers wraps.
template <class T, class Result = dot_result<T>>
using dot_total = typename std::conditional_t<std::is_integral_v<Result>, std::make_unsigned<Result>,
                                              std::type_identity<Result>>::type;

__device__ __forceinline__ bool is_in_global_memory(const void* address) {
#if KB_CLANG_CUDA
  return __nvvm_isspacep_global(address);
#else
  return __isGlobal(address) != 0;
#endif
}

// Tells the compiler where a pointer leads, which it cannot follow through a shuffle.
template <class T>
__device__ __forceinline__ const T* in_global_memory(const T* address) {
#if KB_CLANG_CUDA
  using global = const __attribute__((address_space(1))) T*;
  return (const T*)reinterpret_cast<global>(reinterpret_cast<std::uintptr_t>(address));
#else
  __builtin_assume(is_in_global_memory(address));
  return address;
#endif
}

// Whether teams can read these rows. They cannot read a thread's local array.
template <class T>
__device__ __forceinline__ bool suits_teams(const T* a, const T* b, std::int64_t count) {
  return count >= 32 && count < (1 << 30) && is_in_global_memory(a) && is_in_global_memory(b);
}

// What one lane of a team adds up: every eighth group of Width elements.
template <int Width, class T>
__device__ __forceinline__ dot_total<T> share_of_dot(const T* a, const T* b, int count, int lane) {
  struct alignas(Width * sizeof(T)) group {
    T at[Width];
  };
  a = in_global_memory(a);
  b = in_global_memory(b);
  dot_total<T> total = 0;
#pragma unroll 4
  for (int k = lane; k < count / Width; k += team_lanes) {
    const group x = reinterpret_cast<const group*>(a)[k], y = reinterpret_cast<const group*>(b)[k];
#pragma unroll
    for (int j = 0; j < Width; ++j) {
      // Explicit, because a compiler that was left to fuse these might do so in only one of the two callers.
      if constexpr (std::is_floating_point_v<T>) {
        total = fma(x.at[j], y.at[j], total);
      } else {
        total += static_cast<dot_total<T>>(x.at[j]) * static_cast<dot_total<T>>(y.at[j]);
      }
    }
  }
  return total;
}

template <int Width, class T>
__device__ __forceinline__ dot_total<T> dot_with_team(const T* a, const T* b, int count, int lane) {
  const auto of_member = [](const T* row, int member) {
    return reinterpret_cast<const T*>(__shfl_sync(~0U, reinterpret_cast<unsigned long long>(row), member, team_lanes));
  };
  // A lane may have just written its row, and may write it again afterwards.
  __syncwarp();
  dot_total<T> mine = 0;
#pragma unroll 2
  for (int member = 0; member < team_lanes; ++member) {
    dot_total<T> total = share_of_dot<Width>(of_member(a, member), of_member(b, member), count, lane);
    for (int gap = 1; gap < team_lanes; gap *= 2) total += __shfl_xor_sync(~0U, total, gap);
    if (member == lane) mine = total;
  }
  __syncwarp();
  return mine;
}

template <int Width, class T>
__device__ __noinline__ dot_total<T> dot_alone(const T* a, const T* b, int count) {
  dot_total<T> shares[team_lanes];
  for (int lane = 0; lane < team_lanes; ++lane) shares[lane] = share_of_dot<Width>(a, b, count, lane);
  return ((shares[0] + shares[1]) + (shares[2] + shares[3])) + ((shares[4] + shares[5]) + (shares[6] + shares[7]));
}

template <class T>
__device__ __forceinline__ dot_result<T> dot_by_teams(const T* a, const T* b, int count) {
  constexpr int width = 16 / sizeof(T);
  const auto bits = reinterpret_cast<std::uintptr_t>(a) | reinterpret_cast<std::uintptr_t>(b);
  const bool is_wide = (bits | static_cast<std::uintptr_t>(count) * sizeof(T)) % 16 == 0;
  const int kind = 2 * count + (is_wide ? 1 : 0);
  if (__activemask() == ~0U && __all_sync(~0U, kind == __shfl_sync(~0U, kind, 0))) {
    const int lane = static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % team_lanes;
    return static_cast<dot_result<T>>(is_wide ? dot_with_team<width>(a, b, count, lane)
                                              : dot_with_team<1>(a, b, count, lane));
  }
  return static_cast<dot_result<T>>(is_wide ? dot_alone<width>(a, b, count) : dot_alone<1>(a, b, count));
}

}  // namespace kb::inline KB_BACKEND::detail
