// Sorting, and the selection of the first keys.
#include <cstring>
#include <numeric>

#include "backends/cpu/algorithms/operations.h"
#include "backends/cpu/algorithms/radix_sort.h"
#include "backends/cpu/algorithms/scratch.h"

namespace kbrt::cpu::algorithms {
namespace {

// Returns `use(T{})` for the unsigned type T of 4 or 8 bytes.
template <class Use>
void with_bits(std::int64_t size, const Use& use) {
  size == 4 ? use(std::uint32_t{}) : use(std::uint64_t{});
}

// Allocates all that a sort needs beforehand, so that the sort cannot fail halfway.
template <class Key, class Value>
class Sorter {
 public:
  explicit Sorter(std::int64_t count)
      : count_(count),
        keys_(count * static_cast<std::int64_t>(sizeof(Key))),
        values_(Pairs<Key, Value>::kHasValues ? count * static_cast<std::int64_t>(sizeof(Value)) : 0) {}

  void sort(KeyOrder order, Key* keys, Value* values) const {
    RadixSort<Key, Value>::run(order, {keys, values}, {keys_.as<Key>(), values_.as<Value>()}, count_);
  }

 private:
  std::int64_t count_;
  Scratch keys_;
  Scratch values_;
};

template <class Key, class Position>
void sort_through_positions(KeyOrder order, const Row& keys, const Row& values) {
  const std::int64_t size = values.element_size();
  const Sorter<Key, Position> sorter(keys.count());
  const Scratch numbers(keys.count() * static_cast<std::int64_t>(sizeof(Position)));
  const Scratch old(values.region.bytes());
  Position* positions = numbers.as<Position>();
  const Stretches stretches = Stretches::for_threads(keys.count());
  stretches.each([&](std::int64_t /*k*/, std::int64_t start, std::int64_t end) {
    std::iota(positions + start, positions + end, static_cast<Position>(start));
    std::memcpy(old.as<char>() + start * size, values.as<char>() + start * size, (end - start) * size);
  });
  sorter.sort(order, keys.as<Key>(), positions);
  stretches.each([&](std::int64_t /*k*/, std::int64_t start, std::int64_t end) {
    for (std::int64_t at = start; at < end; ++at)
      std::memcpy(values.as<char>() + at * size, old.as<char>() + positions[at] * size, size);
  });
}

// How many keys of a stretch have a rank below some threshold, and that rank itself.
struct Tally {
  std::int64_t below = 0;
  std::int64_t equal = 0;
};

// Returns the rank of the last of the `wanted` first keys. It is found a byte at a time, from the top, by counting.
template <class Key>
Key find_threshold(KeyOrder order, const Key* keys, std::int64_t wanted, const Stretches& stretches,
                   std::vector<Tally>& tallies) {
  Key known = 0;
  std::vector<std::array<std::int64_t, 256>> counts(stretches.count());
  for (int shift = 8 * sizeof(Key) - 8; shift >= 0; shift -= 8) {
    stretches.each([&counts, order, keys, known, shift](std::int64_t k, std::int64_t start, std::int64_t end) {
      std::array<std::int64_t, 256> own{};
      for (std::int64_t at = start; at < end; ++at) {
        if (const Key digit = (order.rank(keys[at]) ^ known) >> shift; digit < 256) ++own[digit];
      }
      counts[k] = own;
    });
    for (Key digit = 0;; ++digit) {
      std::int64_t total = 0;
      for (std::size_t k = 0; k < counts.size(); ++k) total += tallies[k].equal = counts[k][digit];
      if (total >= wanted || digit == 255) {
        known |= digit << shift;
        break;
      }
      wanted -= total;
      for (Tally& tally : tallies) tally.below += tally.equal;
    }
  }
  return known;
}

// Copies the keys below the threshold, and then the first of those at it, in order. A stable sort does the rest.
template <class Key, class Position>
void select_first(KeyOrder order, const Rows& rows) {
  const Key* keys = rows[TopK::keys].as<const Key>();
  Key* best = rows[TopK::best].as<Key>();
  Position* positions = rows[TopK::positions].as<Position>();
  const std::int64_t wanted = rows[TopK::best].count();
  const Sorter<Key, Position> sorter(wanted);
  const Stretches stretches = Stretches::for_threads(rows[TopK::keys].count());
  std::vector<Tally> places(stretches.count());
  const Key threshold = find_threshold(order, keys, wanted, stretches, places);
  std::int64_t total = 0;
  for (Tally& place : places) total += std::exchange(place.below, total);
  for (Tally& place : places) total += std::exchange(place.equal, total);
  stretches.each([=, &places](std::int64_t k, std::int64_t start, std::int64_t end) {
    Tally next = places[k];
    for (std::int64_t at = start; at < end; ++at) {
      const Key rank = order.rank(keys[at]);
      if (rank > threshold) continue;
      const std::int64_t place = rank < threshold ? next.below++ : next.equal++;
      if (place >= wanted) continue;
      best[place] = keys[at];
      positions[place] = static_cast<Position>(at);
    }
  });
  sorter.sort(order, best, positions);
}

}  // namespace

void perform(const Sort& sort, const Rows& rows) {
  const Row& keys = rows[Sort::keys];
  const Row& values = rows[Sort::values];
  with_bits(keys.element_size(), [&]<class Key>(Key) {
    if (values.count() == 0) return Sorter<Key, NoValue>(keys.count()).sort(sort.order, keys.as<Key>(), nullptr);
    if (is_carried(values.element_size())) {
      return with_bits(values.element_size(), [&]<class Value>(Value) {
        Sorter<Key, Value>(keys.count()).sort(sort.order, keys.as<Key>(), values.as<Value>());
      });
    }
    with_bits(position_size(keys.count()),
              [&]<class Position>(Position) { sort_through_positions<Key, Position>(sort.order, keys, values); });
  });
}

void perform(const TopK& top_k, const Rows& rows) {
  with_bits(rows[TopK::keys].element_size(), [&]<class Key>(Key) {
    with_bits(rows[TopK::positions].element_size(),
              [&]<class Position>(Position) { select_first<Key, Position>(top_k.order, rows); });
  });
}

}  // namespace kbrt::cpu::algorithms
