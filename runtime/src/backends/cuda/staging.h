// Page-locked blocks that host data passes through. Their total is capped, however many threads call.
#pragma once

#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/cuda/gpu.h"
#include "call/reduction.h"

namespace kbrt::cuda {

constexpr std::int64_t kSlotBytes = 2 << 20;
constexpr std::int64_t kResultBytes = std::int64_t{8} * kMostResultWords * KB_MAX_PARAMETERS;

// Room for one chunk of data in host memory and on the device, and a stream to work on it.
struct StagingSlot {
  char* pinned = nullptr;  // The GPU reaches it at the same address.
  char* device = nullptr;
  Queue queue = nullptr;

  // Where a chunk's partial results of reducers go: the end of the slot, which no chunk reaches.
  std::uint64_t* results() const { return reinterpret_cast<std::uint64_t*>(pinned + kSlotBytes - kResultBytes); }
};

// Two slots, so that one can be filled while the GPU works on the other.
using SlotPair = std::array<StagingSlot, 2>;

struct ReturnSlots {
  Staging* staging;
  void operator()(SlotPair* pair) const;
};
// The use of one pair. The slots' streams must be idle when the lease ends. A thread that holds a lease must not wait
// for another, or all threads could be waiting.
using Lease = std::unique_ptr<SlotPair, ReturnSlots>;

class Staging {
 public:
  explicit Staging(Gpu& gpu) : gpu_(gpu) {}

  // Waits if all pairs are in use.
  Lease acquire() { return take(true); }
  // Null if no pair can be had at once.
  Lease try_acquire() { return take(false); }

 private:
  friend ReturnSlots;

  Lease take(bool required);
  Lease take_idle();
  Result create(SlotPair& pair);

  Gpu& gpu_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<SlotPair*> idle_;
  std::int64_t count_ = 0;
};

}  // namespace kbrt::cuda
