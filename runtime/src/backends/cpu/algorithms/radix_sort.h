// A stable radix sort. All threads split a long row by the top bits in which its keys differ, until each part fits a
// core's cache. One thread then sorts a part from the low digits up.
#pragma once

#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "algorithms/elements.h"
#include "backends/cpu/algorithms/stretches.h"

namespace kbrt::cpu::algorithms {

struct NoValue {};

// Keys, and the values that move with them.
template <class Key, class Value>
struct Pairs {
  static constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;

  Pairs operator+(std::int64_t offset) const { return {keys + offset, kHasValues ? values + offset : values}; }

  void set(std::int64_t at, Key key, const Pairs& from, std::int64_t from_at) const {
    keys[at] = key;
    if constexpr (kHasValues) values[at] = from.values[from_at];
  }

  Key* keys;
  Value* values;
};

template <class Key, class Value>
class RadixSort {
  using Side = Pairs<Key, Value>;

 public:
  // `spare` has room for as many pairs. The keys are sorted as their ranks, and turned back when they are in place.
  static void run(KeyOrder order, Side pairs, Side spare, std::int64_t count) {
    RadixSort{order}.sort({pairs, spare, count, /*is_in_spare=*/false, /*has_ranks=*/false}, settings().threads);
  }

 private:
  static constexpr int kWidestDigit = 11;
  static constexpr std::int64_t kLongestInCache = 64 << 10;
  static constexpr std::int64_t kWantedPart = 16 << 10;
  static constexpr std::int64_t kLongestInserted = 24;

  // A part of the row, which must end up sorted in `home`.
  struct Part {
    Side current() const { return is_in_spare ? spare : home; }
    Side other() const { return is_in_spare ? home : spare; }

    Side home;
    Side spare;
    std::int64_t count;
    bool is_in_spare;
    bool has_ranks;
  };

  struct Spread {
    void include(const Spread& other) { *this = {std::min(least, other.least), std::max(greatest, other.greatest)}; }
    int bits() const { return std::bit_width(static_cast<Key>(greatest - least)); }

    Key least = ~Key{0};
    Key greatest = 0;
  };

  explicit RadixSort(KeyOrder order) : order_(order) {}

  static Spread spread_of(const Key* keys, std::int64_t count, KeyOrder order) {
    Spread spread;
    for (std::int64_t at = 0; at < count; ++at) spread.include({order.rank(keys[at]), order.rank(keys[at])});
    return spread;
  }

  void sort(const Part& part, int threads) const {
    const KeyOrder to_rank = part.has_ranks ? KeyOrder{} : order_;
    if (part.count > kLongestInCache) return split(part, to_rank, threads);
    // This copy also brings `home` into the cache in order, which is quicker than a digit's scattered writes would.
    const Side from = part.current();
    for (std::int64_t at = 0; at < part.count; ++at) part.home.keys[at] = to_rank.rank(from.keys[at]);
    if (Side::kHasValues && part.is_in_spare) std::copy_n(from.values, part.count, part.home.values);
    sort_in_cache(part.home, part.spare, part.count);
    const KeyOrder order = order_;
    for (std::int64_t at = 0; at < part.count; ++at) part.home.keys[at] = order.key(part.home.keys[at]);
  }

  void split(const Part& part, KeyOrder to_rank, int threads) const {
    const Side from = part.current();
    const Stretches stretches = Stretches::for_threads(part.count, threads);
    std::vector<Spread> spreads(stretches.count());
    stretches.each(
        [&](auto k, auto start, auto end) { spreads[k] = spread_of(from.keys + start, end - start, to_rank); },
        threads);
    Spread spread;
    for (const Spread& each : spreads) spread.include(each);
    if (spread.bits() == 0) return finish_equal(part, order_.key(spread.least), stretches, threads);

    const int wanted_bits = std::bit_width(static_cast<std::uint64_t>((part.count - 1) / kWantedPart));
    const int bits = std::min({std::max(wanted_bits, 6), kWidestDigit, spread.bits()});
    const std::int64_t digits = std::int64_t{1} << bits;
    const Digit digit{spread.least, spread.bits() - bits, static_cast<Key>(digits - 1)};
    std::vector<std::int64_t> places(stretches.count() * digits);  // For each stretch and digit.
    stretches.each(
        [&](auto k, auto start, auto end) { count_digits(from.keys, start, end, to_rank, digit, &places[k * digits]); },
        threads);
    std::vector<std::int64_t> starts(digits + 1);
    for (std::int64_t d = 0; d < digits; ++d) {
      std::int64_t next = starts[d];
      for (std::int64_t k = 0; k < stretches.count(); ++k) next += std::exchange(places[k * digits + d], next);
      starts[d + 1] = next;
    }
    stretches.each([&](auto k, auto start,
                       auto end) { deal(from, part.other(), start, end, to_rank, digit, &places[k * digits]); },
                   threads);
    sort_parts(part, starts, threads);
  }

  // A part that would keep one thread busy for too long gets them all.
  void sort_parts(const Part& whole, const std::vector<std::int64_t>& starts, int threads) const {
    const auto part = [&](std::int64_t d) {
      return Part{whole.home + starts[d], whole.spare + starts[d], starts[d + 1] - starts[d], !whole.is_in_spare, true};
    };
    const std::int64_t longest_alone = std::max(4 * kLongestInCache, whole.count / threads / 2);
    const std::int64_t digits = std::ssize(starts) - 1;
    share_out(digits, threads, [&](std::int64_t d) {
      if (part(d).count <= longest_alone) sort(part(d), 1);
    });
    for (std::int64_t d = 0; d < digits; ++d) {
      if (part(d).count > longest_alone) sort(part(d), threads);
    }
  }

  static void finish_equal(const Part& part, Key key, const Stretches& stretches, int threads) {
    const auto finish = [&](std::int64_t /*k*/, std::int64_t start, std::int64_t end) {
      std::fill(part.home.keys + start, part.home.keys + end, key);
      if (Side::kHasValues && part.is_in_spare)
        std::copy(part.spare.values + start, part.spare.values + end, part.home.values + start);
    };
    stretches.each(finish, threads);
  }

  struct Digit {
    Key of(Key rank) const { return static_cast<Key>(rank - least) >> shift & mask; }

    Key least;
    int shift;
    Key mask;
  };

  static void count_digits(const Key* keys, std::int64_t start, std::int64_t end, KeyOrder to_rank, Digit digit,
                           std::int64_t* counts) {
    for (std::int64_t at = start; at < end; ++at) ++counts[digit.of(to_rank.rank(keys[at]))];
  }

  // The processor cannot follow so many streams of writes by itself, so each asks for its next cache line.
  static void deal(Side from, Side to, std::int64_t start, std::int64_t end, KeyOrder to_rank, Digit digit,
                   std::int64_t* places) {
    for (std::int64_t at = start; at < end; ++at) {
      const Key rank = to_rank.rank(from.keys[at]);
      const std::int64_t place = places[digit.of(rank)]++;
      to.set(place, rank, from, at);
      prefetch_next_line(to.keys + place);
      if constexpr (Side::kHasValues) prefetch_next_line(to.values + place);
    }
  }

  static void prefetch_next_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + 64), 1, 2);
#endif
  }

  // Sorts by the top two digits of the ranks' spread. They leave few keys tied, and each run of those is sorted alone.
  static void sort_in_cache(Side pairs, Side spare, std::int64_t count) {
    if (count <= kLongestInserted) return insert_each(pairs, count);
    const Spread spread = spread_of(pairs.keys, count, {});
    if (spread.bits() == 0) return;
    const int count_bits = std::bit_width(static_cast<std::uint64_t>(count));
    const int bits = std::min({count_bits, kWidestDigit, (spread.bits() + 1) / 2});
    const int skipped = std::max(spread.bits() - 2 * bits, 0);
    const auto mask = static_cast<Key>((1U << bits) - 1);
    sort_by_two(pairs, spare, count, {spread.least, skipped, mask}, {spread.least, skipped + bits, mask});
    if (skipped == 0) return;
    const Digit both{spread.least, skipped, ~Key{0}};
    for (std::int64_t start = 0, end = 1; end < count; start = end++) {
      while (end < count && both.of(pairs.keys[end]) == both.of(pairs.keys[start])) ++end;
      if (end - start > 1) sort_in_cache(pairs + start, spare + start, end - start);
    }
  }

  static void sort_by_two(Side pairs, Side spare, std::int64_t count, Digit low, Digit high) {
    std::uint32_t places[2][1 << kWidestDigit];
    for (auto& each : places) std::fill_n(each, low.mask + 1, 0);
    for (std::int64_t at = 0; at < count; ++at) {
      const Key rank = pairs.keys[at];
      ++places[0][low.of(rank)];
      ++places[1][high.of(rank)];
    }
    for (auto& each : places) {
      std::uint32_t total = 0;
      for (std::uint32_t& place : std::span(each, low.mask + 1)) total += std::exchange(place, total);
    }
    const auto pass = [count](Side from, Side to, Digit digit, std::uint32_t* next) {
      for (std::int64_t at = 0; at < count; ++at) {
        const Key rank = from.keys[at];
        to.set(next[digit.of(rank)]++, rank, from, at);
      }
    };
    pass(pairs, spare, low, places[0]);
    pass(spare, pairs, high, places[1]);
  }

  static void insert_each(Side pairs, std::int64_t count) {
    for (std::int64_t next = 1; next < count; ++next) {
      for (std::int64_t at = next; at > 0 && pairs.keys[at] < pairs.keys[at - 1]; --at) {
        std::swap(pairs.keys[at], pairs.keys[at - 1]);
        if constexpr (Side::kHasValues) std::swap(pairs.values[at], pairs.values[at - 1]);
      }
    }
  }

  KeyOrder order_;
};

}  // namespace kbrt::cpu::algorithms
