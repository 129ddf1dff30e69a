// The GPU's instructions that these kernels use. Clang compiles them with no header of CUDA's toolkit, and for compute
// capability 5.2, so nothing newer may appear here.
#pragma once

#include "backends/cuda/algorithms/parameters.h"

#define KB_DEVICE __attribute__((device, always_inline)) inline
#define KB_SHARED __attribute__((shared))
// `blocks` is how many must fit a multiprocessor at once, which limits the registers.
#define KB_ENTRY(threads, blocks) extern "C" __attribute__((global, launch_bounds(threads, blocks))) void

namespace kbrt::cuda::algorithms {

constexpr uint32_t kAllLanes = ~0U;

KB_DEVICE int thread() { return __nvvm_read_ptx_sreg_tid_x(); }
KB_DEVICE int lane() { return thread() % kWarp; }
KB_DEVICE int warp() { return thread() / kWarp; }
KB_DEVICE int64_t block() { return __nvvm_read_ptx_sreg_ctaid_x(); }
KB_DEVICE int64_t blocks() { return __nvvm_read_ptx_sreg_nctaid_x(); }
KB_DEVICE int64_t thread_in_grid() { return block() * __nvvm_read_ptx_sreg_ntid_x() + thread(); }
KB_DEVICE int64_t threads_in_grid() { return blocks() * __nvvm_read_ptx_sreg_ntid_x(); }

KB_DEVICE void sync_warp() { __nvvm_bar_warp_sync(kAllLanes); }
KB_DEVICE uint32_t ballot(bool vote) { return __nvvm_vote_ballot_sync(kAllLanes, vote); }
KB_DEVICE int count_of(uint32_t lanes) { return __builtin_popcount(lanes); }
KB_DEVICE int count_before(uint32_t lanes) { return count_of(lanes & __nvvm_read_ptx_sreg_lanemask_lt()); }

template <class T>
KB_DEVICE T least(T a, T b) {
  return a < b ? a : b;
}

// Returns the old value.
template <class T>
KB_DEVICE T add_atomically(T& target, T value) {
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
}

// Stores to global memory with no branch, which would keep the loads around it from overlapping.
KB_DEVICE void store_if(bool condition, uint32_t* target, uint32_t value) {
  asm volatile("{.reg .pred p; setp.ne.u32 p,%0,0; @p st.global.u32 [%1],%2;}" ::"r"(int{condition}), "l"(target),
               "r"(value));
}

KB_DEVICE void store_if(bool condition, uint64_t* target, uint64_t value) {
  asm volatile("{.reg .pred p; setp.ne.u32 p,%0,0; @p st.global.u64 [%1],%2;}" ::"r"(int{condition}), "l"(target),
               "l"(value));
}

// Moves a value between lanes, one word at a time.
template <class T, class Move>
KB_DEVICE T shuffle(T value, Move move) {
  int words[sizeof(T) / 4];
  __builtin_memcpy(words, &value, sizeof value);
  for (int& word : words) word = move(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

template <class T>
KB_DEVICE T from_lane(T value, int source) {
  return shuffle(value, [=](int word) { return __nvvm_shfl_sync_idx_i32(kAllLanes, word, source, kWarp - 1); });
}

// The first `distance` lanes get their own value.
template <class T>
KB_DEVICE T from_earlier_lane(T value, int distance) {
  return shuffle(value, [=](int word) { return __nvvm_shfl_sync_up_i32(kAllLanes, word, distance, 0); });
}

// The sum of this lane's value and those of the lanes before it.
template <class T>
KB_DEVICE T sum_to_lane(T value) {
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const T earlier = from_earlier_lane(value, distance);
    if (lane() >= distance) value += earlier;
  }
  return value;
}

template <class T>
KB_DEVICE T sum_of_warp(T value) {
  return from_lane(sum_to_lane(value), kWarp - 1);
}

// As many elements as one access can move.
template <class T>
using Pack __attribute__((vector_size(16))) = T;

KB_DEVICE bool is_pack_aligned(const void* address) { return reinterpret_cast<uintptr_t>(address) % 16 == 0; }

// Has the grid's threads share out a row of elements, in no particular order.
template <class T, class Visit>
KB_DEVICE void for_each(const T* values, int64_t count, Visit visit) {
  constexpr int kPacked = 16 / sizeof(T);
  const int64_t head = least<int64_t>(count, -reinterpret_cast<uintptr_t>(values) % 16 / sizeof(T));
  const int64_t pack_count = (count - head) / kPacked;
  const auto* packs = reinterpret_cast<const Pack<T>*>(values + head);
  const int64_t first = thread_in_grid();
  // The next load is in flight while a pack is visited.
  Pack<T> next{};
  if (first < pack_count) next = packs[first];
#pragma nounroll
  for (int64_t at = first; at < pack_count; at += threads_in_grid()) {
    const Pack<T> pack = next;
    if (at + threads_in_grid() < pack_count) next = packs[at + threads_in_grid()];
#pragma unroll
    for (int k = 0; k < kPacked; ++k) visit(pack[k]);
  }
  const int64_t odd = first < head ? first : first + pack_count * kPacked;
  if (odd < count) visit(values[odd]);
}

// Calls `use` with a null pointer to the type of the element's words.
template <class Use>
KB_DEVICE void with_word_type(const Words& element, Use use) {
  if (element.word_bytes == 16) return use(static_cast<Pack<uint32_t>*>(nullptr));
  if (element.word_bytes == 4) return use(static_cast<uint32_t*>(nullptr));
  use(static_cast<uint8_t*>(nullptr));
}

KB_DEVICE void store_position(void* positions, int bytes, int64_t at, int64_t position) {
  if (bytes == 4) {
    static_cast<uint32_t*>(positions)[at] = position;
  } else {
    static_cast<uint64_t*>(positions)[at] = position;
  }
}

}  // namespace kbrt::cuda::algorithms
