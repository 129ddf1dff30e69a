// Counts values in bins. Each thread counts in a table of its own, and the tables are added up.
#include <cstring>

#include "backends/cpu/algorithms/operations.h"
#include "backends/cpu/algorithms/scratch.h"
#include "backends/cpu/algorithms/stretches.h"

namespace kbrt::cpu::algorithms {
namespace {

// Adds the values from `start` to `end` to a table.
template <class Count>
using Counter = void (*)(const void* values, std::int64_t start, std::int64_t end, Binning binning, Count* table);

template <class T, bool HasRange, class Count>
void count_stretch(const void* values, std::int64_t start, std::int64_t end, Binning binning, Count* table) {
  const auto step = [&](std::int64_t at) {
    const T value = static_cast<const T*>(values)[at];
    const std::uint64_t bin = HasRange ? binning.in_range(static_cast<double>(value)) : binning.of_integer(value);
    if (bin < binning.count) ++table[bin];
  };
  std::int64_t at = start;
  for (; at + 4 <= end; at += 4) {
    for (int k = 0; k < 4; ++k) step(at + k);
  }
  for (; at < end; ++at) step(at);
}

// Pictures have runs of one value, and each count of a run would wait for the one before. So bytes take turns at four
// tables, and are put in their bins afterwards.
template <bool HasRange, class Count>
void count_bytes(const void* values, std::int64_t start, std::int64_t end, Binning binning, Count* table) {
  if (end - start < 2048) return count_stretch<std::uint8_t, HasRange>(values, start, end, binning, table);
  const auto* bytes = static_cast<const std::uint8_t*>(values);
  Count counts[4][256 + 16] = {};  // The padding keeps the tables from being a multiple of 4 KiB apart.
  std::int64_t at = start;
  for (; at + 4 <= end; at += 4) {
    for (int k = 0; k < 4; ++k) ++counts[k][bytes[at + k]];
  }
  for (; at < end; ++at) ++counts[0][bytes[at]];
  for (unsigned value = 0; value < 256; ++value) {
    const std::uint64_t bin = HasRange ? binning.in_range(value) : value;
    if (bin < binning.count) table[bin] += counts[0][value] + counts[1][value] + counts[2][value] + counts[3][value];
  }
}

template <class Count>
Counter<Count> counter_for(const Histogram& histogram) {
  if (histogram.type == NumberType::u8)
    return histogram.has_range ? count_bytes<true, Count> : count_bytes<false, Count>;
  if (histogram.has_range)
    return with_type(histogram.type, []<class T>(T) -> Counter<Count> { return count_stretch<T, true, Count>; });
  return size_of(histogram.type) == 4 ? count_stretch<std::uint32_t, false, Count>
                                      : count_stretch<std::uint64_t, false, Count>;
}

template <class Count>
void count_as(const Histogram& histogram, const Rows& rows) {
  const Row& values = rows[Histogram::values];
  Count* bins = rows[Histogram::bins].as<Count>();
  const auto used = static_cast<std::int64_t>(histogram.binning.count);
  const Counter<Count> counter = counter_for<Count>(histogram);

  // A table must be worth clearing and adding. The first is the bins themselves, and no two share a cache line.
  const std::int64_t tables =
      std::clamp<std::int64_t>(values.count() / std::max(kShortestStretch, 2 * used), 1, settings().threads);
  const std::int64_t stride = round_up(used, 32);
  const Scratch others((tables - 1) * stride * static_cast<std::int64_t>(sizeof(Count)));
  const auto table = [&](std::int64_t k) { return k == 0 ? bins : others.as<Count>() + (k - 1) * stride; };
  fill_in_parallel(rows[Histogram::bins].region, 0);
  if (tables == 1) return counter(values.region.data, 0, values.count(), histogram.binning, bins);

  share_out(tables, tables, [&](std::int64_t k) {
    if (k > 0) std::fill_n(table(k), used, 0);
    const std::int64_t length = divide_up(values.count(), tables);
    counter(values.region.data, k * length, std::min(values.count(), (k + 1) * length), histogram.binning, table(k));
  });
  Stretches(used, kShortestStretch / 4).each([&](std::int64_t /*k*/, std::int64_t start, std::int64_t end) {
    for (std::int64_t k = 1; k < tables; ++k)
      std::transform(bins + start, bins + end, table(k) + start, bins + start, std::plus());
  });
}

}  // namespace

void perform(const Histogram& histogram, const Rows& rows) {
  rows[Histogram::bins].element_size() == 4 ? count_as<std::uint32_t>(histogram, rows)
                                            : count_as<std::uint64_t>(histogram, rows);
}

}  // namespace kbrt::cpu::algorithms
