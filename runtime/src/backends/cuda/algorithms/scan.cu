// Running sums in one pass. A block holds its tile in registers, so the scan may be in place.
#include "backends/cuda/algorithms/look_back.cuh"

namespace kbrt::cuda::algorithms {

// A warp has one stretch of the tile, and in each round its lanes take adjacent packs.
template <class T>
KB_DEVICE void scan(const ScanParameters& p) {
  constexpr int kPacked = 16 / sizeof(T);
  constexpr int kRounds = kScanBytesAThread / 16;
  constexpr int kRound = kWarp * kPacked;
  constexpr int kTile = kScanThreads * kRounds * kPacked;
  const int offset = warp() * kRounds * kRound + lane() * kPacked;
  const int valid = least<int64_t>(kTile, p.count - block() * kTile);
  const T* from = static_cast<const T*>(p.from) + block() * kTile + offset;
  T* to = static_cast<T*>(p.to) + block() * kTile + offset;

  Pack<T> packs[kRounds];
  if (valid == kTile && is_pack_aligned(p.from)) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round)
      packs[round] = *reinterpret_cast<const Pack<T>*>(from + round * kRound);
  } else {
#pragma unroll
    for (int k = 0; k < kRounds * kPacked; ++k) {
      const int at = k / kPacked * kRound + k % kPacked;
      packs[k / kPacked][k % kPacked] = at < valid - offset ? from[at] : 0;
    }
  }

  T total = 0;
#pragma unroll
  for (Pack<T>& pack : packs) {
#pragma unroll
    for (int k = 1; k < kPacked; ++k) pack[k] += pack[k - 1];
    const T running = sum_to_lane<T>(pack[kPacked - 1]);
    const T earlier = from_earlier_lane(running, 1);
    const T before = lane() == 0 ? total : total + earlier;
#pragma unroll
    for (int k = kPacked - 1; k >= 0; --k) pack[k] = before + (p.is_inclusive ? pack[k] : k > 0 ? pack[k - 1] : 0);
    total += from_lane(running, kWarp - 1);
  }

  const T before = sum_of_earlier_warps<kScanThreads>(p.states, total);
  if (valid == kTile && is_pack_aligned(p.to)) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round)
      *reinterpret_cast<Pack<T>*>(to + round * kRound) = packs[round] + before;
  } else {
#pragma unroll
    for (int k = 0; k < kRounds * kPacked; ++k) {
      const int at = k / kPacked * kRound + k % kPacked;
      if (at < valid - offset) to[at] = packs[k / kPacked][k % kPacked] + before;
    }
  }
}

KB_ENTRY(kScanThreads, 4) scan_u32(ScanParameters p) { scan<uint32_t>(p); }
KB_ENTRY(kScanThreads, 3) scan_u64(ScanParameters p) { scan<uint64_t>(p); }
KB_ENTRY(kScanThreads, 3) scan_f64(ScanParameters p) { scan<double>(p); }
KB_ENTRY(kScanThreads, 4) scan_f32(ScanParameters p) { scan<float>(p); }

}  // namespace kbrt::cuda::algorithms
