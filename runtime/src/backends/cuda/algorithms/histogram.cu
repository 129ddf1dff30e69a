// Counts values in bins. Each block counts in shared memory where the bins fit there.
#include "backends/cuda/algorithms/threads.cuh"

namespace kbrt::cuda::algorithms {

constexpr uint32_t kSharedCounts = 8192;

KB_DEVICE void add_to_bin(const HistogramParameters& p, uint64_t bin, uint32_t count) {
  if (p.bin_bytes == 4) {
    add_atomically(static_cast<uint32_t*>(p.bins)[bin], count);
  } else {
    add_atomically<uint64_t>(static_cast<uint64_t*>(p.bins)[bin], count);
  }
}

template <class T, class BinOf>
KB_DEVICE void count_values(const HistogramParameters& p, BinOf bin_of) {
  const auto* values = static_cast<const T*>(p.values);
  if (p.binning.count > kSharedCounts) {
    return for_each(values, p.count, [&](T value) {
      if (const uint64_t bin = bin_of(value); bin < p.binning.count) add_to_bin(p, bin, 1);
    });
  }

  // With a copy of the bins for each lane, no two lanes meet in one bank of shared memory. Values that have no bin are
  // counted in a spare one, which saves a branch.
  KB_SHARED uint32_t counts[kSharedCounts + kWarp];
  const uint32_t bins = p.binning.count;
  uint32_t copies = kWarp;
  while (bins * copies > kSharedCounts) copies /= 2;
  for (uint32_t at = thread(); at < (bins + 1) * copies; at += kHistogramThreads) counts[at] = 0;
  __syncthreads();
  uint32_t* mine = counts + (lane() & (copies - 1));
  for_each(values, p.count, [&](T value) {
    add_atomically(mine[static_cast<uint32_t>(least<uint64_t>(bin_of(value), bins)) * copies], 1U);
  });
  __syncthreads();
  for (uint32_t bin = thread(); bin < bins; bin += kHistogramThreads) {
    uint32_t sum = 0;
    for (uint32_t copy = 0; copy < copies; ++copy) sum += counts[bin * copies + ((copy + bin) & (copies - 1))];
    if (sum != 0) add_to_bin(p, bin, sum);
  }
}

template <class Bits>
KB_DEVICE void count_integers(const HistogramParameters& p) {
  count_values<Bits>(p, [&](Bits value) { return p.binning.of_integer(value); });
}

template <class T>
KB_DEVICE void count_in_range(const HistogramParameters& p) {
  count_values<T>(p, [&](T value) { return p.binning.in_range(value); });
}

KB_ENTRY(kHistogramThreads, 2) histogram_u8(HistogramParameters p) { count_integers<uint8_t>(p); }
KB_ENTRY(kHistogramThreads, 2) histogram_u32(HistogramParameters p) { count_integers<uint32_t>(p); }
KB_ENTRY(kHistogramThreads, 2) histogram_u64(HistogramParameters p) { count_integers<uint64_t>(p); }

KB_ENTRY(kHistogramThreads, 1) histogram_range_u8(HistogramParameters p) { count_in_range<uint8_t>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_i32(HistogramParameters p) { count_in_range<int32_t>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_u32(HistogramParameters p) { count_in_range<uint32_t>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_i64(HistogramParameters p) { count_in_range<int64_t>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_u64(HistogramParameters p) { count_in_range<uint64_t>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_f32(HistogramParameters p) { count_in_range<float>(p); }
KB_ENTRY(kHistogramThreads, 1) histogram_range_f64(HistogramParameters p) { count_in_range<double>(p); }

}  // namespace kbrt::cuda::algorithms
