// The system compiler's loops around an index kernel, which its own vectoriser may take.
#pragma once

#include <kernelbind/backend/cpu/reduction.h>
#include <kernelbind/backend/cpu/variants.h>

namespace kb::inline KB_BACKEND::detail {

template <class Kernel, int N, class Positions, class... Args>
struct index_loops;

template <class Kernel, int N, std::size_t... K, class... Args>
struct index_loops<Kernel, N, std::index_sequence<K...>, Args...> {
  static constexpr bool reduces = (is_reducer<Args> || ...);

  // With Lanes, the compiler may run neighbouring indices together without proving them independent.
  template <bool Lanes>
  static KB_LOOP_INLINE void enter(const kb_launch& launch, const void* const* arguments) {
#if KB_CHECKS
    current_fault = launch.fault;
#endif
    if constexpr (reduces) {
      const int lanes = static_cast<int>(std::min<std::int64_t>(launch.count[2], reducer_lanes));
      reducing_loop<Lanes>(launch, lanes, per_lane<Args>(arguments[K], lanes)...);
    } else {
      loop<Lanes>(launch, read_argument<Args>(arguments[K])...);
    }
  }

  template <bool Lanes>
  static KB_LOOP_INLINE void loop(const kb_launch launch, const Args... args) {
    const std::int64_t planes = N > 2 ? launch.count[0] : 1;
    const std::int64_t rows = N > 1 ? launch.count[1] : 1;
    const std::int64_t first = launch.origin[2];
    const std::int64_t end = first + launch.count[2];
    for (std::int64_t z = 0; z < planes; ++z) {
      for (std::int64_t y = 0; y < rows; ++y) {
        const std::int64_t plane = launch.origin[0] + z;
        const std::int64_t row = launch.origin[1] + y;
        if constexpr (Lanes) {  // NOLINT(bugprone-branch-clone): the pragma is the difference.
#ifdef KB_OPENMP_SIMD
#pragma omp simd
#endif
          for (std::int64_t column = first; column < end; ++column) step(plane, row, column, args...);
        } else {
          for (std::int64_t column = first; column < end; ++column) step(plane, row, column, args...);
        }
      }
    }
  }

  template <bool Lanes>
  static KB_LOOP_INLINE void reducing_loop(const kb_launch launch, int lanes, per_lane<Args>&&... args) {
    const std::int64_t end = launch.origin[2] + launch.count[2];
    for (std::int64_t z = 0; z < (N > 2 ? launch.count[0] : 1); ++z) {
      for (std::int64_t y = 0; y < (N > 1 ? launch.count[1] : 1); ++y) {
        const std::int64_t plane = launch.origin[0] + z;
        const std::int64_t row = launch.origin[1] + y;
        for (std::int64_t first = launch.origin[2]; first < end; first += reducer_lanes) {
          const int count = static_cast<int>(std::min<std::int64_t>(end - first, reducer_lanes));
          if constexpr (Lanes) {  // NOLINT(bugprone-branch-clone)
#ifdef KB_OPENMP_SIMD
#pragma omp simd
#endif
            for (int lane = 0; lane < count; ++lane) reducing_step(plane, row, first + lane, lane, args...);
          } else {
            for (int lane = 0; lane < count; ++lane) reducing_step(plane, row, first + lane, lane, args...);
          }
        }
      }
    }
    (args.publish(lanes), ...);
  }

  // A function of its own, because `omp simd` would give each lane a copy in memory of the loop body's objects.
  static KB_LOOP_INLINE void step(std::int64_t plane, std::int64_t row, std::int64_t column, auto&... args) {
    Kernel::kb_body(make_index<N>(plane, row, column), args...);
  }

  static KB_LOOP_INLINE void reducing_step(std::int64_t plane, std::int64_t row, std::int64_t column, int lane,
                                           auto&... args) {
    const index<N> i = make_index<N>(plane, row, column);
    Kernel::kb_body(i, args.at(lane, i)...);
  }

  template <bool Lanes>
  KB_FLATTEN static void baseline(const kb_launch* launch, const void* const* arguments) {
    enter<Lanes>(*launch, arguments);
  }

#if KB_X86_VARIANTS
  template <bool Lanes>
  KB_FLATTEN __attribute__((target(KB_AVX2))) static void avx2(const kb_launch* launch, const void* const* arguments) {
    enter<Lanes>(*launch, arguments);
  }

  template <bool Lanes>
  KB_FLATTEN __attribute__((target(KB_AVX512))) static void avx512(const kb_launch* launch,
                                                                   const void* const* arguments) {
    enter<Lanes>(*launch, arguments);
  }
#endif

  template <bool Lanes, bool AliasedLanes>
  static constexpr kb_cpu_code code(kb_prologue prologue) {
#if KB_X86_VARIANTS
    // The baseline serves processors too old to be worth a second copy.
    return {prologue,
            {baseline<AliasedLanes>, avx2<Lanes>, avx512<Lanes>},
            {baseline<AliasedLanes>, avx2<AliasedLanes>, avx512<AliasedLanes>},
            nullptr};
#else
    return {prologue,
            {baseline<Lanes>, baseline<Lanes>, baseline<Lanes>},
            {baseline<AliasedLanes>, baseline<AliasedLanes>, baseline<AliasedLanes>},
            nullptr};
#endif
  }
};

}  // namespace kb::inline KB_BACKEND::detail
