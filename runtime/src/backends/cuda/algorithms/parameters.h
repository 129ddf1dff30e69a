// What the runtime and the kernels in this folder agree on: each kernel's one parameter, and the shape of its blocks.
#pragma once

#include "algorithms/elements.h"

namespace kbrt::cuda::algorithms {

constexpr int kWarp = 32;

// Elements that are only moved, as `words` words of 1, 4 or 16 bytes each.
struct Words {
  int64_t words;
  int32_t word_bytes;
};

// ---- scan.cu and compact.cu ----

// What a tile tells later tiles (look_back.cuh). It starts as zeros.
struct alignas(16) TileState {
  uint64_t halves[2];
};

constexpr int kScanThreads = 256;
constexpr int kScanBytesAThread = 128;

struct ScanParameters {
  const void* from;
  void* to;
  int64_t count;
  TileState* states;
  int32_t is_inclusive;
};

constexpr int kCompactThreads = 256;
constexpr int compact_items(int64_t element_bytes) { return element_bytes == 4 ? 32 : 16; }

struct CompactParameters {
  const void* from;
  const void* keep;
  void* to;
  int64_t* kept;
  int64_t count;
  TileState* states;
  Words element;
  int32_t flag_bytes;
};

// ---- histogram.cu ----

constexpr int kHistogramThreads = 1024;

struct HistogramParameters {
  const void* values;
  void* bins;  // Zeros at first.
  int64_t count;
  Binning binning;
  int32_t bin_bytes;
};

// ---- sort.cuh ----

constexpr int kDigits = 256;  // A pass sorts by one byte.
constexpr int kCountThreads = 512;
constexpr int kSortThreads = 384;
// A tile must fit the 48 KiB of shared memory that every GPU has, beside the counts.
constexpr int sort_items(int64_t key_bytes, int64_t value_bytes) {
  return key_bytes == 8 || value_bytes == 8 ? 11 : 22;
}

struct SortParameters {
  void* keys;
  void* sorted_keys;
  void* values;
  void* sorted_values;
  int64_t count;
  KeyOrder order;
  uint64_t* starts;  // For each pass and digit, where its keys go. Zeros at first.
  uint64_t* states;  // For each tile and digit. Zeros before the first pass.
  int32_t pass;
};

// ---- permute.cu ----

constexpr int kPlainThreads = 256;

struct PermuteParameters {
  void* positions;
  const void* from;
  void* to;
  int64_t count;
  Words element;
  int32_t position_bytes;
};

// ---- top_k.cu ----

// The search for the rank of the last key that is wanted. It starts as zeros.
struct Threshold {
  uint64_t rank;   // The digits that are known so far, in their places.
  uint64_t below;  // How many keys have a lower rank.
  uint64_t counts[kDigits];
};

// How many keys of one warp's stretch are below the threshold, and at it.
struct Tally {
  uint64_t below;
  uint64_t equal;
};

struct TopKParameters {
  const void* keys;
  void* best;
  void* positions;
  int64_t count;
  int64_t wanted;
  int64_t stretch;  // Keys for each warp.
  KeyOrder order;
  Threshold* threshold;
  Tally* tallies;
  int32_t shift;  // Of the digit that is sought.
  int32_t position_bytes;
};

}  // namespace kbrt::cuda::algorithms
