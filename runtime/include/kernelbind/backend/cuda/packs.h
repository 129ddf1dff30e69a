// How a GPU thread runs several adjacent indices with wide accesses.
#pragma once

#include <kernelbind/detail/arguments.h>

namespace kb::inline KB_BACKEND::detail {

// A GPU has one fault record, so nearly all threads find it set. If each stored it, they would queue for that word.
__device__ __forceinline__ static void use_fault_record([[maybe_unused]] const kb_launch& launch) {
#if KB_CHECKS
  if (current_fault != launch.fault) current_fault = launch.fault;
#endif
}

// An argument of a thread that runs several indices. The lanes share values, reducers, and views that they do not
// touch.
template <class T, int Lanes, bool Load, bool Store>
struct pack {
  std::conditional_t<is_reducer<T>, T&, const T> value;

  template <int N>
  __device__ __forceinline__ pack(decltype(value)& from, const index<N>&) : value(from) {}
  __device__ __forceinline__ auto& lane(int) const { return value; }
  __device__ __forceinline__ void store() const {}
};

// A view's elements move between memory and registers in the widest words that divide them.
template <class T, int N, int Lanes, bool Load, bool Store>
  requires(Load || Store)
struct pack<view<T, N>, Lanes, Load, Store> {
  static constexpr int bytes = sizeof(T) * Lanes;
  using word = std::conditional_t<
      bytes % 16 == 0, uint4,
      std::conditional_t<bytes % 8 == 0, uint2,
                         std::conditional_t<bytes % 4 == 0, unsigned,
                                            std::conditional_t<bytes % 2 == 0, unsigned short, unsigned char>>>>;
  static constexpr int word_count = bytes / sizeof(word);

  view<T, N> whole;
  word* memory;
  alignas(T) alignas(word) word words[word_count];

  __device__ __forceinline__ pack(const view<T, N>& from, const index<N>& first)
      : whole(from), memory(reinterpret_cast<word*>(const_cast<std::remove_const_t<T>*>(&from[first]))) {
    if constexpr (Load) {
#pragma unroll
      for (int k = 0; k < word_count; ++k) words[k] = memory[k];
    }
  }

  __device__ __forceinline__ view<T, N> lane(int k) {
    return view_factory::single(whole, reinterpret_cast<char*>(words) + k * sizeof(T));
  }

  __device__ __forceinline__ void store() const {
    if constexpr (Store) {
#pragma unroll
      for (int k = 0; k < word_count; ++k) memory[k] = words[k];
    }
  }
};

template <class Kernel, int N, class... Args>
__device__ __forceinline__ void run_index(const index<N>& i, Args&&... args) {
  (reducer_access::set_index(args, i), ...);
  Kernel::kb_body(i, args...);
}

template <class Kernel, int N, int Lanes, class... Packs>
__device__ __forceinline__ void run_lanes(std::int64_t plane, std::int64_t row, std::int64_t column, Packs&&... packs) {
#pragma unroll
  for (int k = 0; k < Lanes; ++k) run_index<Kernel>(make_index<N>(plane, row, column + k), packs.lane(k)...);
  (packs.store(), ...);
}

template <class Kernel, int N, int Lanes, std::uint64_t Loads, std::uint64_t Stores, class... Args, std::size_t... K>
__device__ __forceinline__ void run_pack(std::index_sequence<K...>, std::int64_t plane, std::int64_t row,
                                         std::int64_t column, Args&&... args) {
  run_lanes<Kernel, N, Lanes>(plane, row, column,
                              pack<std::remove_cvref_t<Args>, Lanes, (Loads >> K & 1) != 0, (Stores >> K & 1) != 0>(
                                  args, make_index<N>(plane, row, column))...);
}

}  // namespace kb::inline KB_BACKEND::detail
