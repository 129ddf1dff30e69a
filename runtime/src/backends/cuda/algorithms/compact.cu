// Copies the flagged elements in order, in one pass: a scan of the flags says where each goes.
#include "backends/cuda/algorithms/look_back.cuh"

namespace kbrt::cuda::algorithms {

// A warp has one stretch of the tile, and a thread every 32nd element of that.
template <int Items>
class Selection {
 public:
  KB_DEVICE explicit Selection(const CompactParameters& p)
      : first_((block() * kCompactThreads + warp() * kWarp) * Items + lane()),
        room_(least<int64_t>(p.count - first_, Items * kWarp)) {}

  // Loads this thread's elements of a row. Those past its end are zero.
  template <class T>
  KB_DEVICE void load(const void* row, T (&items)[Items]) const {
    const T* mine = static_cast<const T*>(row) + first_;
#pragma unroll
    for (int k = 0; k < Items; ++k) items[k] = k * kWarp < room_ ? mine[k * kWarp] : 0;
  }

  KB_DEVICE void read_flags(const CompactParameters& p) {
    flags_ = p.flag_bytes == 1 ? bits_of<uint8_t>(p.keep) : bits_of<uint32_t>(p.keep);
  }

  // Returns where the warp's first kept element goes. The last warp also writes the count.
  KB_DEVICE int64_t find_place(const CompactParameters& p) const {
    const uint64_t own = sum_of_warp(count_of(flags_));
    const uint64_t before = sum_of_earlier_warps<kCompactThreads>(p.states, own);
    if (thread_in_grid() == threads_in_grid() - 1) *p.kept = before + own;
    return before;
  }

  KB_DEVICE bool keeps(int item) const { return (flags_ >> item & 1) != 0; }
  KB_DEVICE int64_t position(int item) const { return first_ + item * kWarp; }

 private:
  template <class Flag>
  KB_DEVICE uint32_t bits_of(const void* keep) const {
    Flag flags[Items];
    load(keep, flags);
    uint32_t bits = 0;
#pragma unroll
    for (int k = 0; k < Items; ++k) bits |= flags[k] != 0 ? 1U << k : 0;
    return bits;
  }

  int64_t first_;
  int room_;
  uint32_t flags_ = 0;
};

// The elements are loaded while the block waits for the earlier ones.
template <class T>
KB_DEVICE void compact(const CompactParameters& p) {
  constexpr int kItems = compact_items(sizeof(T));
  Selection<kItems> selection(p);
  selection.read_flags(p);
  T items[kItems];
  selection.load(p.from, items);
  T* to = static_cast<T*>(p.to) + selection.find_place(p);
  int written = 0;
#pragma unroll
  for (int k = 0; k < kItems; ++k) {
    const uint32_t keepers = ballot(selection.keeps(k));
    if (selection.keeps(k)) to[written + count_before(keepers)] = items[k];
    written += count_of(keepers);
  }
}

KB_ENTRY(kCompactThreads, COMPACT_M) compact_u32(CompactParameters p) { compact<uint32_t>(p); }
#ifndef TUNING
KB_ENTRY(kCompactThreads, COMPACT_M) compact_u64(CompactParameters p) { compact<uint64_t>(p); }

KB_ENTRY(kCompactThreads, COMPACT_M) compact_words(CompactParameters p) {
  constexpr int kItems = compact_items(0);
  Selection<kItems> selection(p);
  selection.read_flags(p);
  int64_t place = selection.find_place(p);
#pragma nounroll
  for (int k = 0; k < kItems; ++k) {
    const uint32_t keepers = ballot(selection.keeps(k));
    const int64_t words = selection.keeps(k) ? p.element.words : 0;
    with_word_type(p.element, [&]<class Word>(Word*) {
      const Word* from = static_cast<const Word*>(p.from) + selection.position(k) * words;
      Word* to = static_cast<Word*>(p.to) + (place + count_before(keepers)) * words;
#pragma nounroll
      for (int64_t word = 0; word < words; ++word) to[word] = from[word];
    });
    place += count_of(keepers);
  }
}
#endif

}  // namespace kbrt::cuda::algorithms
