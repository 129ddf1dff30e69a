#include "backends/cuda/staging.h"

#include "support/error.h"
#include "support/settings.h"

namespace kbrt::cuda {

constexpr std::int64_t kPairBytes = 2 * kSlotBytes;

void ReturnSlots::operator()(SlotPair* pair) const {
  const std::lock_guard lock(staging->mutex_);
  staging->idle_.push_back(pair);
  staging->changed_.notify_one();
}

Lease Staging::take(bool required) {
  const std::int64_t most = settings().staging_bytes / kPairBytes;
  std::unique_lock lock(mutex_);
  if (required) changed_.wait(lock, [&] { return !idle_.empty() || count_ < most; });
  if (!idle_.empty()) return take_idle();
  if (count_ >= most) return {nullptr, {this}};

  idle_.reserve(most);  // Returning a pair must not fail.
  auto pair = std::make_unique<SlotPair>();
  ++count_;
  lock.unlock();
  const Result result = create(*pair);
  if (result == 0) return {pair.release(), {this}};

  lock.lock();
  --count_;
  changed_.notify_all();
  if (result != kOutOfMemory) gpu_.check(result, "allocating staging memory");
  if (!required) return {nullptr, {this}};
  // Windows and WSL lock far less memory than Linux does. The pairs that exist then have to serve everyone.
  changed_.wait(lock, [&] { return !idle_.empty() || count_ == 0; });
  if (idle_.empty()) throw Error(KB_ERROR_OUT_OF_MEMORY, gpu_.name + ": out of memory for staging");
  return take_idle();
}

Lease Staging::take_idle() {
  SlotPair* pair = idle_.back();
  idle_.pop_back();
  return {pair, {this}};
}

Result Staging::create(SlotPair& pair) {
  const Driver& api = driver();
  void* pinned = nullptr;
  void* device = nullptr;
  Result result = api.cuMemHostAlloc(&pinned, kPairBytes, kHostAllocMapped);
  if (result == 0) result = api.cuMemAlloc(&device, kPairBytes);
  for (std::size_t k = 0; k < pair.size() && result == 0; ++k) {
    pair[k].pinned = static_cast<char*>(pinned) + k * kSlotBytes;
    pair[k].device = static_cast<char*>(device) + k * kSlotBytes;
    result = api.cuStreamCreate(&pair[k].queue, kStreamNonBlocking);
  }
  if (result == 0) return result;

  for (const StagingSlot& slot : pair) {
    if (slot.queue) api.cuStreamDestroy(slot.queue);
  }
  if (device) api.cuMemFree(device);
  if (pinned) api.cuMemFreeHost(pinned);
  return result;
}

}  // namespace kbrt::cuda
