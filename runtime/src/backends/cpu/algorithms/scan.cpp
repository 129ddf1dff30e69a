// Running sums and compaction. Both first add up each stretch, so that all stretches can then be written at once.
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "backends/cpu/algorithms/operations.h"
#include "backends/cpu/algorithms/stretches.h"

namespace kbrt::cpu::algorithms {
namespace {

// Several sums at once, in a fixed order, which the compiler can keep in vectors.
template <class Sum, class T>
Sum sum_of(const T* values, std::int64_t count) {
  std::array<Sum, 8> sums{};
  std::int64_t at = 0;
  for (; at + 8 <= count; at += 8) {
    for (int k = 0; k < 8; ++k) sums[k] += values[at + k];
  }
  return std::accumulate(values + at, values + count, std::accumulate(sums.begin(), sums.end(), Sum{}));
}

// Four elements a round, because the loop's own instructions would take as long as the additions.
template <bool IsInclusive, class Sum, class T>
void scan_from(Sum sum, const T* from, T* to, std::int64_t count) {
  const auto step = [&](std::int64_t at) {
    const Sum before = sum;
    sum += from[at];
    to[at] = static_cast<T>(IsInclusive ? sum : before);
  };
  std::int64_t at = 0;
  for (; at + 4 <= count; at += 4) {
    for (int k = 0; k < 4; ++k) step(at + k);
  }
  for (; at < count; ++at) step(at);
}

template <class T, class Sum>
void scan_as(const Rows& rows, bool is_inclusive) {
  const T* from = rows[Scan::from].as<const T>();
  T* to = rows[Scan::to].as<T>();
  const std::int64_t count = rows[Scan::from].count();
  const auto scan_stretch = is_inclusive ? scan_from<true, Sum, T> : scan_from<false, Sum, T>;
  const bool is_alone = std::is_integral_v<T> && settings().threads == 1;
  if (count < 4 * kShortestStretch || is_alone) return scan_stretch(0, from, to, count);

  // The stretches do not depend on the cores, so neither does the rounding of floats.
  const Stretches stretches(count, kShortestStretch);
  std::vector<Sum> sums(stretches.count());
  stretches.each(
      [&](std::int64_t k, std::int64_t start, std::int64_t end) { sums[k] = sum_of<Sum>(from + start, end - start); });
  Sum total = 0;
  for (Sum& sum : sums) total += std::exchange(sum, total);
  stretches.each([&](std::int64_t k, std::int64_t start, std::int64_t end) {
    scan_stretch(sums[k], from + start, to + start, end - start);
  });
}

// Copies `kept` elements. One that is not kept is copied too, and overwritten by the next, which saves a branch that
// could not be predicted. `Size` is 0 where only `size` knows it.
template <std::size_t Size, class Flag>
void copy_kept(const char* from, const Flag* keep, char* to, std::int64_t kept, std::size_t size) {
  for (const char* const end = to + kept * size; to != end; from += Size ? Size : size, ++keep) {
    if (Size == 0 && *keep == 0) continue;
    std::memcpy(to, from, Size ? Size : size);
    to += (*keep != 0) * (Size ? Size : size);
  }
}

template <class Flag>
void compact_by(const Rows& rows) {
  const Flag* keep = rows[Compact::keep].as<const Flag>();
  const std::int64_t size = rows[Compact::from].element_size();
  const auto copy = size == 4 ? copy_kept<4, Flag> : size == 8 ? copy_kept<8, Flag> : copy_kept<0, Flag>;
  const Stretches stretches = Stretches::for_threads(rows[Compact::from].count());
  std::vector<std::int64_t> places(stretches.count() + 1);
  stretches.each([&](std::int64_t k, std::int64_t start, std::int64_t end) {
    places[k + 1] = std::count_if(keep + start, keep + end, [](Flag flag) { return flag != 0; });
  });
  std::partial_sum(places.begin(), places.end(), places.begin());
  stretches.each([&](std::int64_t k, std::int64_t start, std::int64_t /*end*/) {
    copy(rows[Compact::from].as<const char>() + start * size, keep + start,
         rows[Compact::to].as<char>() + places[k] * size, places[k + 1] - places[k], size);
  });
  *rows[Compact::count].as<std::int64_t>() = places.back();
}

}  // namespace

// Integers wrap, so signed ones are added as unsigned.
void perform(const Scan& scan, const Rows& rows) {
  if (scan.type == NumberType::f32) return scan_as<float, double>(rows, scan.is_inclusive);
  if (scan.type == NumberType::f64) return scan_as<double, double>(rows, scan.is_inclusive);
  if (size_of(scan.type) == 4) return scan_as<std::uint32_t, std::uint32_t>(rows, scan.is_inclusive);
  scan_as<std::uint64_t, std::uint64_t>(rows, scan.is_inclusive);
}

void perform(const Compact& /*compact*/, const Rows& rows) {
  rows[Compact::keep].element_size() == 1 ? compact_by<std::uint8_t>(rows) : compact_by<std::uint32_t>(rows);
}

}  // namespace kbrt::cpu::algorithms
