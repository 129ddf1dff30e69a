// The CPU's loops around a kernel, one for each instruction set. Only generated code includes this.
#pragma once

// First, because it declares <cmath>'s vector forms.
#include <kernelbind/backend/cpu/simd_math.h>

#include <kernelbind/backend/cpu/reduction.h>

// Function attributes, not file-wide flags: with those the linker could hand AVX code to baseline callers.
// MinGW's GCC cannot align the stack for spilled AVX registers.
#if defined(__GNUC__) && defined(__x86_64__) && !KB_DEBUG && (!defined(_WIN32) || defined(__clang__))
#define KB_X86_VARIANTS 1
#define KB_AVX2 "avx2,fma,bmi,bmi2,popcnt"
#define KB_AVX512 KB_AVX2 ",avx512f,avx512vl,avx512bw,avx512dq"
#else
#define KB_X86_VARIANTS 0
#endif

#if defined(__GNUC__) && !KB_DEBUG
#define KB_FLATTEN __attribute__((flatten))
#define KB_LOOP_INLINE __attribute__((always_inline)) inline
#else
#define KB_FLATTEN
#define KB_LOOP_INLINE inline
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"  // Not every body can be vectorised.
#endif

namespace kb::inline KB_BACKEND {

namespace detail {

template <class Kernel, int N, class Positions, class... Args>
struct cpu_launcher;

template <class Kernel, int N, std::size_t... K, class... Args>
struct cpu_launcher<Kernel, N, std::index_sequence<K...>, Args...> {
  static constexpr bool reduces = (is_reducer<Args> || ...);

  // With Lanes, the compiler may run neighbouring indices together without proving them independent.
  template <bool Lanes>
  static KB_LOOP_INLINE void enter(const kb_launch& launch, const void* const* arguments) {
#if KB_DEBUG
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
            for (int lane = 0; lane < count; ++lane) step(plane, row, first + lane, args[lane]...);
          } else {
            for (int lane = 0; lane < count; ++lane) step(plane, row, first + lane, args[lane]...);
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

  static std::int32_t prologue(const void* const* arguments, std::int64_t* range, [[maybe_unused]] kb_fault* fault) {
#if KB_DEBUG
    current_fault = fault;
#endif
    current_prologue = {range, 0};
    try {
      Kernel::kb_prologue(make_index<N>(0, 0, 0), per_lane<Args>(arguments[K], 1)[0]...);
    } catch (const requirement_failed&) {
      return current_prologue.requirements_met;
    }
    return -1;
  }

  template <bool Lanes, bool AliasedLanes>
  static constexpr kb_cpu_code code() {
    kb_prologue opening = nullptr;
    if constexpr (requires { &Kernel::kb_prologue; }) opening = prologue;
#if KB_X86_VARIANTS
    // The baseline serves processors too old to be worth a second copy.
    return {opening,
            {baseline<AliasedLanes>, avx2<Lanes>, avx512<Lanes>},
            {baseline<AliasedLanes>, avx2<AliasedLanes>, avx512<AliasedLanes>},
            nullptr};
#else
    return {opening,
            {baseline<Lanes>, baseline<Lanes>, baseline<Lanes>},
            {baseline<AliasedLanes>, baseline<AliasedLanes>, baseline<AliasedLanes>},
            nullptr};
#endif
  }
};

}  // namespace detail

namespace abi {

// What the tool proved about running neighbouring indices as the lanes of one vector.
enum class lanes { unproven, safe_unless_aliased, safe };

template <class Kernel, lanes Lanes>
constexpr kb_cpu_code cpu_code() {
  using launcher = typename detail::launcher_of<detail::cpu_launcher, Kernel>::type;
  return launcher::template code<Lanes != lanes::unproven && !KB_DEBUG, Lanes == lanes::safe && !KB_DEBUG>();
}

}  // namespace abi

}  // namespace kb::inline KB_BACKEND
