// The built-in compiler's loops around an index kernel, whose neighbouring indices run as the lanes of a vector.
#pragma once

#include <kernelbind/backend/cpu/reduction.h>
#include <kernelbind/detail/lanes.h>

// A debug build's kernels are scalar, or else widened only to be right, so one instruction set serves.
#if KB_DEBUG
#define KB_EACH_ISA(entry) {entry<KB_ISA_BASELINE>, entry<KB_ISA_BASELINE>, entry<KB_ISA_BASELINE>}
#else
#define KB_EACH_ISA(entry) {entry<KB_ISA_BASELINE>, entry<KB_ISA_AVX2>, entry<KB_ISA_AVX512>}
#endif

namespace kb::inline KB_BACKEND::detail {

// Runs the columns from `first` to `end`. with_arguments(run, lanes, first) gives run(lanes, ...) for a vector of them.
template <class WithArguments>
inline void each_vector(int width, std::int64_t first, std::int64_t end, WithArguments with_arguments) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  const auto whole = [](auto... arguments) { return kb_lanes_try_whole(arguments...); };
  const auto masked = [](auto... arguments) { kb_lanes_run(arguments...); };
  for (;; first += width) {
    while (kb_lanes_trait(kb_has_whole_copy) && end - first >= width && with_arguments(whole, all, first))
      first += width;
    if (first >= end) return;
    with_arguments(masked, all >> (64 - (end - first < width ? end - first : width)), first);
  }
}

// An argument as a thread function gets it. `lane` is the place of its index among a reducer's parts.
template <std::size_t Position, class T>
struct held {
  held(const void* from, per_lane<T>& /*parts*/) : value(read_argument<T>(from)) {}
  const T& at(int /*lane*/, const auto& /*i*/) const { return value; }

  T value;
};

template <std::size_t Position, class T>
  requires is_reducer<T>
struct held<Position, T> {
  held(const void* /*from*/, per_lane<T>& parts) : parts(&parts) {}
  auto at(int lane, const auto& i) const { return parts->at(lane, i); }

  per_lane<T>* parts;
};

template <class Kernel, int N, class Positions, class... Args>
struct index_loops;

template <class Kernel, int N, std::size_t... K, class... Args>
struct index_loops<Kernel, N, std::index_sequence<K...>, Args...> {
  struct all_held : held<K, Args>... {};

  static void thread(std::uint64_t /*lanes*/, const all_held& __restrict args, std::int64_t plane, std::int64_t row,
                     std::int64_t first, int first_part) {
    const std::int64_t lane = kb_lanes_lane();
    const index<N> i = make_index<N>(plane, row, first + lane);
    Kernel::kb_body(i, static_cast<const held<K, Args>&>(args).at(first_part + static_cast<int>(lane), i)...);
  }

  template <bool InLanes>
  static void sweep(const kb_launch launch, const void* const* arguments, int width, int parts,
                    per_lane<Args>&&... each) {
#if KB_CHECKS
    current_fault = launch.fault;
#endif
    const all_held args{{arguments[K], each}...};
    const std::int64_t first = launch.origin[2], end = first + launch.count[2];
    for (std::int64_t z = 0; z < (N > 2 ? launch.count[0] : 1); ++z) {
      for (std::int64_t y = 0; y < (N > 1 ? launch.count[1] : 1); ++y) {
        const std::int64_t plane = launch.origin[0] + z, row = launch.origin[1] + y;
        const auto part = [first](std::int64_t column) {
          return static_cast<int>(column - first) & (reducer_lanes - 1);
        };
        if constexpr (InLanes) {
          each_vector(width, first, end, [&](auto run, std::uint64_t lanes, std::int64_t column) {
            return run(lanes, &args, plane, row, column, part(column));
          });
        } else {
          for (std::int64_t column = first; column < end; ++column) thread(1, args, plane, row, column, part(column));
        }
      }
    }
    (each.publish(parts), ...);
  }

  template <bool InLanes>
  static void run(const kb_launch* launch, const void* const* arguments, int width) {
    const int parts = launch->count[2] < reducer_lanes ? static_cast<int>(launch->count[2]) : reducer_lanes;
    sweep<InLanes>(*launch, arguments, width, parts, per_lane<Args>(arguments[K], parts)...);
  }

  template <int Isa>
  __attribute__((noinline)) static void tile(const kb_launch* launch, const void* const* arguments) {
    const int width = kb_lanes_width(reinterpret_cast<const void*>(thread), Isa);
    if (width > 0) return run<true>(launch, arguments, width);
    Isa == KB_ISA_BASELINE || width < 0 ? run<false>(launch, arguments, 1) : tile<KB_ISA_BASELINE>(launch, arguments);
  }

  template <int Isa>
  static void entry(const kb_launch* launch, const void* const* arguments) {
    if (kb_lanes_needs_own_stack(reinterpret_cast<const void*>(thread)))
      return kb_run_on_own_stack(tile<Isa>, launch, arguments);
    tile<Isa>(launch, arguments);
  }

  // Lanes load before they store. So aliased views need no code of their own, and the tool's proofs are not used.
  template <bool Lanes, bool AliasedLanes>
  static constexpr kb_cpu_code code(kb_prologue prologue) {
    return {prologue, KB_EACH_ISA(entry), KB_EACH_ISA(entry), nullptr};
  }
};

}  // namespace kb::inline KB_BACKEND::detail
