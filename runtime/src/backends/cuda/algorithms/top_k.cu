// Selects the keys of the lowest ranks. The rank of the last of them is found a byte at a time, from the top, by
// counting. Then the keys below it, and the first of those at it, are copied in order, for the sort to finish.
#include "backends/cuda/algorithms/threads.cuh"

namespace kbrt::cuda::algorithms {

static_assert(kPlainThreads == kDigits);

// Counts the next digit of the keys that have the digits found so far.
template <class Key>
KB_DEVICE void count_candidates(const TopKParameters& p) {
  KB_SHARED uint32_t counts[kDigits];
  counts[thread()] = 0;
  __syncthreads();
  const Key known = p.threshold->rank;
  for_each(static_cast<const Key*>(p.keys), p.count, [&](Key key) {
    const Key digit = (p.order.rank(key) ^ known) >> p.shift;
    if (digit < kDigits) add_atomically(counts[digit], 1U);
  });
  __syncthreads();
  if (counts[thread()] != 0) add_atomically<uint64_t>(p.threshold->counts[thread()], counts[thread()]);
}

// One warp finds the digit at which the counts reach the wanted number, and clears them.
KB_ENTRY(kWarp, 1) top_k_choose(TopKParameters p) {
  Threshold& threshold = *p.threshold;
  const uint64_t wanted = p.wanted;
  uint64_t before = threshold.below;
#pragma nounroll
  for (int digit = lane(); digit < kDigits; digit += kWarp) {
    const uint64_t own = threshold.counts[digit];
    const uint64_t running = before + sum_to_lane(own);
    threshold.counts[digit] = 0;
    sync_warp();
    if (running - own < wanted && running >= wanted) {
      threshold.rank |= static_cast<uint64_t>(digit) << p.shift;
      threshold.below = running - own;
    }
    before = from_lane(running, kWarp - 1);
  }
}

KB_DEVICE int64_t warp_in_grid() { return thread_in_grid() / kWarp; }

// Takes the whole warp through its stretch in order. `visit` gets a position, its key, and whether that is below the
// threshold or at it.
template <class Key, class Visit>
KB_DEVICE void walk_stretch(const TopKParameters& p, Visit visit) {
  constexpr int kAtOnce = 4;
  const Key limit = p.threshold->rank;
  const int64_t end = least(p.count, (warp_in_grid() + 1) * p.stretch);
#pragma nounroll
  for (int64_t start = warp_in_grid() * p.stretch; start < end; start += kAtOnce * kWarp) {
    Key keys[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k)
      keys[k] = static_cast<const Key*>(p.keys)[least(start + k * kWarp + lane(), end - 1)];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      const int64_t at = start + k * kWarp + lane();
      visit(at, keys[k], at < end && p.order.rank(keys[k]) < limit, at < end && p.order.rank(keys[k]) == limit);
    }
  }
}

template <class Key>
KB_DEVICE void tally(const TopKParameters& p) {
  Tally own{};
  walk_stretch<Key>(p, [&](int64_t, Key, bool is_below, bool is_equal) {
    own.below += is_below;
    own.equal += is_equal;
  });
  own = {sum_of_warp(own.below), sum_of_warp(own.equal)};
  if (lane() == 0) p.tallies[warp_in_grid()] = own;
}

template <class Key>
KB_DEVICE void collect(const TopKParameters& p) {
  if (const Tally own = p.tallies[warp_in_grid()]; own.below == 0 && own.equal == 0) return;
  Tally next{};
  for (int64_t earlier = lane(); earlier < warp_in_grid(); earlier += kWarp) {
    next.below += p.tallies[earlier].below;
    next.equal += p.tallies[earlier].equal;
  }
  next = {sum_of_warp(next.below), p.threshold->below + sum_of_warp(next.equal)};
  walk_stretch<Key>(p, [&](int64_t at, Key key, bool is_below, bool is_equal) {
    const uint32_t below = ballot(is_below);
    const uint32_t equal = ballot(is_equal);
    const int64_t place = is_below ? next.below + count_before(below) : next.equal + count_before(equal);
    if ((is_below || is_equal) && place < p.wanted) {
      static_cast<Key*>(p.best)[place] = key;
      store_position(p.positions, p.position_bytes, place, at);
    }
    next.below += count_of(below);
    next.equal += count_of(equal);
  });
}

KB_ENTRY(kPlainThreads, 1) top_k_count_u32(TopKParameters p) { count_candidates<uint32_t>(p); }
KB_ENTRY(kPlainThreads, 1) top_k_count_u64(TopKParameters p) { count_candidates<uint64_t>(p); }
KB_ENTRY(kPlainThreads, 1) top_k_tally_u32(TopKParameters p) { tally<uint32_t>(p); }
KB_ENTRY(kPlainThreads, 1) top_k_tally_u64(TopKParameters p) { tally<uint64_t>(p); }
KB_ENTRY(kPlainThreads, 1) top_k_collect_u32(TopKParameters p) { collect<uint32_t>(p); }
KB_ENTRY(kPlainThreads, 1) top_k_collect_u64(TopKParameters p) { collect<uint64_t>(p); }

}  // namespace kbrt::cuda::algorithms
