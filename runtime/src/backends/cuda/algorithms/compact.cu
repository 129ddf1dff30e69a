// Copies the flagged elements in order, in one pass. A warp has one stretch of its block's tile, and the sum of the
// earlier warps' counts says where that goes.
#include "backends/cuda/algorithms/look_back.cuh"

namespace kbrt::cuda::algorithms {

// Returns where the warp's first kept element goes. The last warp also writes the count.
KB_DEVICE int64_t find_place(const CompactParameters& p, uint64_t kept_by_warp) {
  const uint64_t before = sum_of_earlier_warps<kCompactThreads>(p.states, kept_by_warp);
  if (thread_in_grid() == threads_in_grid() - 1) *p.kept = before + kept_by_warp;
  return before;
}

KB_DEVICE int64_t first_of_thread(int items) { return (block() * kCompactThreads + warp() * kWarp) * items + lane(); }

// Packs the warp's kept elements into `packed`, and returns their count.
template <class T, class Flag>
KB_DEVICE int pack_kept(const CompactParameters& p, T* packed) {
  constexpr int kItems = compact_items(sizeof(T));
  constexpr int kAtOnce = 32 / sizeof(T);
  const T* from = static_cast<const T*>(p.from) + first_of_thread(kItems);
  const Flag* keep = static_cast<const Flag*>(p.keep) + first_of_thread(kItems);
  const int room = least<int64_t>(p.count - first_of_thread(kItems), kItems * kWarp);
  int count = 0;
#pragma nounroll
  for (int start = 0; start < kItems * kWarp; start += kAtOnce * kWarp) {
    T items[kAtOnce];
    uint32_t flags[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      const bool is_there = k * kWarp < room - start;
      items[k] = is_there ? (from + start)[k * kWarp] : 0;
      flags[k] = is_there ? (keep + start)[k * kWarp] : 0;
    }
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      const uint32_t keepers = ballot(flags[k] != 0);
      if (flags[k] != 0) packed[count + count_before(keepers)] = items[k];
      count += count_of(keepers);
    }
  }
  return count;
}

// The elements wait in shared memory for their place, and then leave in whole cache lines.
template <class T>
KB_DEVICE void compact(const CompactParameters& p) {
  KB_SHARED T tile[kCompactThreads / kWarp][kWarp * compact_items(sizeof(T))];
  T* packed = tile[warp()];
  const int count = p.flag_bytes == 1 ? pack_kept<T, uint8_t>(p, packed) : pack_kept<T, uint32_t>(p, packed);
  const int64_t place = find_place(p, count);
  T* to = static_cast<T*>(p.to) + place;
#pragma unroll 4
  for (int at = lane() - static_cast<int>(place & (kWarp - 1)); at < count; at += kWarp) {
    if (at >= 0) to[at] = packed[at];
  }
}

KB_ENTRY(kCompactThreads, 6) compact_u32(CompactParameters p) { compact<uint32_t>(p); }
KB_ENTRY(kCompactThreads, 6) compact_u64(CompactParameters p) { compact<uint64_t>(p); }

KB_ENTRY(kCompactThreads, 6) compact_words(CompactParameters p) {
  constexpr int kItems = compact_items(0);
  uint32_t flags = 0;
#pragma unroll 4
  for (int k = 0; k < kItems; ++k) {
    const int64_t at = first_of_thread(kItems) + k * kWarp;
    if (at >= p.count) break;
    const bool is_kept =
        p.flag_bytes == 1 ? static_cast<const uint8_t*>(p.keep)[at] : static_cast<const uint32_t*>(p.keep)[at];
    flags |= uint32_t{is_kept} << k;
  }
  int64_t place = find_place(p, sum_of_warp(count_of(flags)));
#pragma nounroll
  for (int k = 0; k < kItems; ++k) {
    const uint32_t keepers = ballot(flags >> k & 1);
    const int64_t words = (flags >> k & 1) * p.element.words;
    with_word_type(p.element, [&]<class Word>(Word*) {
      const Word* from = static_cast<const Word*>(p.from) + (first_of_thread(kItems) + k * kWarp) * words;
      Word* to = static_cast<Word*>(p.to) + (place + count_before(keepers)) * words;
#pragma nounroll
      for (int64_t word = 0; word < words; ++word) to[word] = from[word];
    });
    place += count_of(keepers);
  }
}

}  // namespace kbrt::cuda::algorithms
