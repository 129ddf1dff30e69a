// The members of Gpu that manage its memory: the pool, the reductions' workspaces, and how much is free.
#include <algorithm>

#include "backends/cuda/capture.h"
#include "backends/cuda/gpu.h"
#include "support/error.h"

namespace kbrt::cuda {

// A pool of our own leaves the settings of the device's default pool to the application.
void Gpu::create_pool() {
  const Driver& api = driver();
  if (attribute(kAttributeMemoryPools) == 0) return;
  const PoolProperties properties{kAllocationPinned, 0, kLocationDevice, ordinal_, nullptr, {}};
  MemoryPool pool = nullptr;
  const Result result = api.cuMemPoolCreate(&pool, &properties);
  // A pool reserves addresses, of which WDDM has few. Plain allocations still work then.
  if (is_under_wddm_ && (result == kOutOfMemory || result == kNotSupported)) return;
  check(result, "creating the memory pool");
  pool_ = pool;
  std::size_t total = 0;
  check(api.cuDeviceTotalMem(&total, handle_), "reading attributes");
  std::uint64_t kept = total / 4;
  check(api.cuMemPoolSetAttribute(pool_, kPoolReleaseThreshold, &kept), "creating the memory pool");
}

void Gpu::trim_pool() {
  check(wait_for_context(), "waiting for memory");
  if (pool_) check(driver().cuMemPoolTrimTo(pool_, 0), "trimming the memory pool");
}

Result Gpu::try_allocating(const std::function<Result()>& attempt) {
  const Result result = attempt();
  if (result != kOutOfMemory || !pool_ || Capture::current()) return result;
  trim_pool();
  return attempt();
}

void Gpu::allocate_with(std::int64_t bytes, const std::function<Result()>& attempt) {
  const Result result = try_allocating(attempt);
  if (result == kOutOfMemory) {
    throw Error(KB_ERROR_OUT_OF_MEMORY, name + ": out of memory for " + std::to_string(bytes) + " bytes");
  }
  check(result, "allocating memory");
}

char* Gpu::allocate_on(Queue queue, std::int64_t bytes) {
  if (Capture* capture = Capture::of(queue)) return capture->allocate(bytes);
  void* memory = nullptr;
  const auto size = static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1));
  allocate_with(bytes, [&] {
    return pool_ ? driver().cuMemAllocFromPoolAsync(&memory, size, pool_, queue) : driver().cuMemAlloc(&memory, size);
  });
  return static_cast<char*>(memory);
}

void Gpu::free_on(Queue queue, char* memory) noexcept {
  if (Capture* capture = Capture::of(queue)) {
    capture->free(memory);
  } else if (pool_) {
    driver().cuMemFreeAsync(memory, queue);
  } else {
    driver().cuStreamSynchronize(queue);
    driver().cuMemFree(memory);
  }
}

char* Gpu::allocate_zeroed(Queue queue, std::int64_t bytes) {
  char* memory = allocate_on(queue, bytes);
  const Result result = driver().cuMemsetD8Async(memory, 0, static_cast<std::size_t>(bytes), queue);
  if (result != 0) free_on(queue, memory);
  check(result, "zeroing memory");
  return memory;
}

char* Gpu::workspace(Queue queue) {
  if (Capture* capture = Capture::of(queue)) return capture->workspace();
  std::unique_lock lock(mutex_);
  char*& memory = workspaces_[queue];
  if (memory) return memory;
  lock.unlock();  // An allocation may wait for a capture, which may need the lock.
  char* fresh = allocate_zeroed(queue, kWorkspaceBytes);
  lock.lock();
  if (!memory) return memory = fresh;
  free_on(queue, fresh);
  return memory;
}

void Gpu::free_workspace(Queue queue) noexcept {
  const std::lock_guard lock(mutex_);
  if (const auto node = workspaces_.extract(queue); node && node.mapped()) free_on(queue, node.mapped());
}

MemoryFigures Gpu::memory(bool wants_free) {
  constexpr const char* kMeasuring = "measuring memory";
  std::size_t total = 0;
  check(driver().cuDeviceTotalMem(&total, handle_), kMeasuring);
  if (!wants_free) return {static_cast<std::int64_t>(total), 0};
  const Scope scope(*this);
  std::size_t unused = 0;
  std::size_t all = 0;
  std::int64_t reserved = 0;
  std::int64_t used = 0;
  check(driver().cuMemGetInfo(&unused, &all), kMeasuring);
  if (pool_) check(driver().cuMemPoolGetAttribute(pool_, kPoolReservedBytes, &reserved), kMeasuring);
  if (pool_) check(driver().cuMemPoolGetAttribute(pool_, kPoolUsedBytes, &used), kMeasuring);
  return {static_cast<std::int64_t>(total),
          static_cast<std::int64_t>(unused) + std::max<std::int64_t>(reserved - used, 0)};
}

}  // namespace kbrt::cuda
