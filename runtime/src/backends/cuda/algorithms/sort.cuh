// A stable radix sort from the lowest byte up: Adinets and Merrill's "Onesweep". One launch counts the digits of all
// passes. Each pass then reads and writes the keys once: a block sorts its tile by the digit in shared memory, and
// looks back at earlier tiles to learn where each digit's run goes. Between the passes, keys are kept as their ranks.
#pragma once

#include "backends/cuda/algorithms/threads.cuh"

namespace kbrt::cuda::algorithms {

struct NoValue {};

KB_DEVICE uint32_t digit_of(uint32_t rank, int pass) { return __nvvm_prmt(rank, 0, 0x4440 + pass); }
KB_DEVICE uint32_t digit_of(uint64_t rank, int pass) { return __nvvm_prmt(rank, rank >> 32, pass) & 0xFF; }

// Added to a pass, this changes no digit. But the compiler no longer sees that, and so finds each digit again where it
// would have run out of registers to keep them.
constexpr int kSameDigit = 0x100;

// Each block adds the running sums of its own counts, and those add up to where the digits start.
template <class Key>
KB_DEVICE void find_starts(const SortParameters& p) {
  constexpr int kPasses = sizeof(Key);
  KB_SHARED uint32_t counts[kPasses][kDigits];
  for (int at = thread(); at < kPasses * kDigits; at += kCountThreads) counts[at / kDigits][at % kDigits] = 0;
  __syncthreads();
  for_each(static_cast<const Key*>(p.keys), p.count, [&](Key key) {
#pragma unroll
    for (int pass = 0; pass < kPasses; ++pass) add_atomically(counts[pass][p.order.rank(key) >> 8 * pass & 0xFF], 1U);
  });
  __syncthreads();
  if (warp() >= kPasses) return;
  uint32_t before = 0;
#pragma nounroll
  for (int digit = lane(); digit < kDigits; digit += kWarp) {
    const uint32_t own = counts[warp()][digit];
    const uint32_t running = before + sum_to_lane(own);
    add_atomically<uint64_t>(p.starts[warp() * kDigits + digit], running - own);
    before = from_lane(running, kWarp - 1);
  }
}

// The lanes whose digit agrees with this lane's in one bit. It is PTX, because the driver's compiler finds its best
// code for this form. The inversion is a multiplication, which runs beside the logic unit that sets the sort's pace.
template <uint32_t Bit>
KB_DEVICE uint32_t lanes_agreeing(uint32_t digit, uint32_t minus_one) {
  uint32_t lanes = 0;
  asm volatile(
      "{.reg .pred p; and.b32 %0,%1,%2; setp.ne.u32 p,%0,0; vote.sync.ballot.b32 %0,p,-1; "
      "@!p mad.lo.u32 %0,%0,%3,%3;}"
      : "=&r"(lanes)
      : "r"(digit), "n"(Bit), "r"(minus_one));
  return lanes;
}

KB_DEVICE uint32_t in_all(uint32_t a, uint32_t b, uint32_t c) {
  asm("lop3.b32 %0,%0,%1,%2,0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

// The lanes that have the same digit.
KB_DEVICE uint32_t lanes_with(uint32_t digit, int pass) {
  const uint32_t m = (pass - 8) >> 8;  // This is -1. The compiler would turn a product with a constant back into logic.
  uint32_t peers = in_all(lanes_agreeing<1>(digit, m), lanes_agreeing<2>(digit, m), lanes_agreeing<4>(digit, m));
  peers = in_all(peers, lanes_agreeing<8>(digit, m), lanes_agreeing<16>(digit, m));
  peers = in_all(peers, lanes_agreeing<32>(digit, m), lanes_agreeing<64>(digit, m));
  return peers & lanes_agreeing<128>(digit, m);
}

// What the tiles tell each other about one digit. The top byte of a state grows from pass to pass, so the states of
// an earlier pass read as nothing.
class DigitStates {
 public:
  KB_DEVICE DigitStates(const SortParameters& p, int digit)
      : own_(p.states + block() * kDigits + digit), counted_(2 * p.pass + 1), placed_(2 * p.pass + 2) {}

  KB_DEVICE void publish_count(uint32_t count) const { *own_ = uint64_t{counted_} << kShift | count; }
  KB_DEVICE void publish_end(uint64_t end) const { *own_ = uint64_t{placed_} << kShift | end; }

  // Returns where the digit's keys of the earlier tiles end. The first tile publishes only its end, so the search stops
  // there at the latest. Several states are loaded at once, because each load takes as long as many tiles do.
  KB_DEVICE uint64_t look_back() const {
    uint64_t sum = 0;
    for (int distance = 1;;) {
      uint64_t states[kAtOnce];
#pragma unroll
      for (int k = 0; k < kAtOnce; ++k) states[k] = *(own_ - int64_t{least<int>(distance + k, block())} * kDigits);
#pragma unroll
      for (const uint64_t state : states) {
        const uint32_t progress = state >> kShift;
        if (progress < counted_) break;
        sum += state;
        if (progress == placed_) return sum & ((uint64_t{1} << kShift) - 1);
        ++distance;
      }
    }
  }

 private:
  static constexpr int kShift = 56;
  static constexpr int kAtOnce = 4;

  volatile uint64_t* own_;
  uint32_t counted_;
  uint32_t placed_;
};

// One block's part of a pass. A warp has one stretch of the tile, and a thread every 32nd element of that.
template <class Key, class Value>
class SortTile {
  static constexpr bool kHasValues = !__is_same(Value, NoValue);
  static constexpr int kItems = sort_items(sizeof(Key), kHasValues ? sizeof(Value) : 0);
  static constexpr int kSize = kSortThreads * kItems;
  static constexpr int kWarps = kSortThreads / kWarp;

 public:
  struct Shared {
    union {
      Key keys[kSize];
      Value values[kSize];
    };
    uint32_t next[kWarps][kDigits];  // First each warp's counts, and then where its next key of a digit goes.
    int64_t shifts[kDigits];         // From a place in the sorted tile to the place in the output.
    uint32_t sums[kDigits / kWarp];
  };

  KB_DEVICE SortTile(const SortParameters& p, Shared& shared)
      : p_(p), shared_(shared), valid_(least<int64_t>(kSize, p.count - block() * kSize)) {}

  KB_DEVICE void run() {
    // The last tile is filled with the highest rank, which stays at its end.
    Key keys[kItems];
    load(p_.keys, keys, p_.pass == 0 ? p_.order.key(~Key{0}) : ~Key{0});
    if (p_.pass == 0) {
#pragma unroll
      for (Key& key : keys) key = p_.order.rank(key);
    }
    count_digits(keys);
    lay_out_digits();
    int places[kItems];
#pragma unroll
    for (int k = 0; k < kItems; ++k) shared_.keys[places[k] = take_place(digit_of(keys[k], p_.pass))] = keys[k];

    if (thread() < kDigits) find_shift();
    __syncthreads();

    uint32_t digits[(kItems + 3) / 4] = {};
    const bool is_last_pass = p_.pass == sizeof(Key) - 1;
    const KeyOrder order = is_last_pass ? p_.order : KeyOrder{};
    store<Key>(p_.sorted_keys, [&](int k, int at, uint32_t& digit) {
      digit = digit_of(shared_.keys[at], p_.pass);
      digits[k / 4] |= digit << k % 4 * 8;
      return order.key(shared_.keys[at]);
    });
    if constexpr (kHasValues) {
      Value values[kItems];
      load(p_.values, values, Value{});
      __syncthreads();
#pragma unroll
      for (int k = 0; k < kItems; ++k) shared_.values[places[k]] = values[k];
      __syncthreads();
      store<Value>(p_.sorted_values, [&](int k, int at, uint32_t& digit) {
        digit = digit_of(digits[k / 4], k % 4);
        return shared_.values[at];
      });
    }
  }

 private:
  template <class T>
  KB_DEVICE void load(const void* row, T (&items)[kItems], T filler) const {
    const int first = warp() * kWarp * kItems + lane();
    const T* mine = static_cast<const T*>(row) + block() * kSize + first;
#pragma unroll
    for (int k = 0; k < kItems; ++k) items[k] = k * kWarp < valid_ - first ? mine[k * kWarp] : filler;
  }

  // `read` gives the element at a place of the sorted tile, and its key's digit.
  template <class T, class Read>
  KB_DEVICE void store(void* row, Read read) const {
    T* mine = static_cast<T*>(row) + thread();
#pragma unroll
    for (int k = 0; k < kItems; ++k) {
      uint32_t digit = 0;
      const T element = read(k, k * kSortThreads + thread(), digit);
      T* target = mine + shared_.shifts[digit] + k * kSortThreads;
      store_if(k * kSortThreads < valid_ - thread(), target, element);
    }
  }

  KB_DEVICE void count_digits(const Key (&keys)[kItems]) const {
#pragma unroll
    for (int k = 0; k < kDigits / kWarp; ++k) shared_.next[warp()][k * kWarp + lane()] = 0;
    sync_warp();
#pragma unroll
    for (const Key key : keys) add_atomically(shared_.next[warp()][digit_of(key, p_.pass + kSameDigit)], 1U);
    __syncthreads();
  }

  // Turns the counts into places in the sorted tile. Each of the first threads sees to one digit.
  KB_DEVICE void lay_out_digits() {
    if (thread() < kDigits) {
#pragma unroll
      for (int each = 0; each < kWarps; ++each) count_ += shared_.next[each][thread()];
      if (block() > 0) DigitStates(p_, thread()).publish_count(count_);
      start_ = sum_to_lane(count_) - count_;
      if (lane() == kWarp - 1) shared_.sums[warp()] = start_ + count_;
    }
    __syncthreads();
    if (thread() < kDigits) {
#pragma unroll
      for (int each = 0; each < kDigits / kWarp - 1; ++each) start_ += each < warp() ? shared_.sums[each] : 0;
      uint32_t place = start_;
#pragma unroll
      for (int each = 0; each < kWarps; ++each) {
        const uint32_t count = shared_.next[each][thread()];
        shared_.next[each][thread()] = place;
        place += count;
      }
    }
    __syncthreads();
  }

  // Lanes with one digit take its next places in order, and the last of them moves the count on.
  KB_DEVICE int take_place(uint32_t digit) const {
    const uint32_t peers = lanes_with(digit, p_.pass);
    const uint32_t before = count_before(peers);
    uint32_t& next = shared_.next[warp()][digit];
    const uint32_t place = next + before;
    sync_warp();
    if ((peers & __nvvm_read_ptx_sreg_lanemask_gt()) == 0) next = place + 1;
    sync_warp();
    return place;
  }

  KB_DEVICE void find_shift() const {
    const DigitStates states(p_, thread());
    const uint64_t place = block() == 0 ? p_.starts[p_.pass * kDigits + thread()] : states.look_back();
    states.publish_end(place + count_);
    shared_.shifts[thread()] = place - start_;
  }

  const SortParameters& p_;
  Shared& shared_;
  int valid_;
  // Of this thread's digit, within the tile.
  uint32_t count_ = 0;
  uint32_t start_ = 0;
};

template <class Key, class Value>
KB_DEVICE void sort_pass(const SortParameters& p) {
  KB_SHARED typename SortTile<Key, Value>::Shared shared;
  SortTile<Key, Value>(p, shared).run();
}

}  // namespace kbrt::cuda::algorithms
