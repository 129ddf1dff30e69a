#include "backends/cuda/gpu.h"

#include <algorithm>

#include "backends/cuda/gpu_buffer.h"
#include "backends/cuda/gpu_stream.h"
#include "backends/cuda/gpu_texture.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/staging.h"
#include "support/error.h"
#include "support/state.h"

namespace kbrt::cuda {
namespace {

Gpus find_gpus() {
  const Driver& api = driver();
  if (!api.why_unusable.empty()) return {{}, api.why_unusable};
  Gpus found{{}, "the NVIDIA driver reports no GPU"};
  int count = 0;
  Result result = api.cuDeviceGetCount(&count);
  for (int ordinal = 0; result == 0 && ordinal < std::min(count, kMaxGpus); ++ordinal) {
    int handle = 0;
    char product[256] = {};
    result = api.cuDeviceGet(&handle, ordinal);
    if (result == 0) result = api.cuDeviceGetName(product, sizeof product - 1, handle);
    if (result == 0) found.devices.push_back(new Gpu(ordinal, handle, product));
  }
  if (result != 0) found.why_none = "the NVIDIA driver cannot list its GPUs: " + api.describe(result);
  return found;
}

}  // namespace

const Gpus& gpus() {
  static const Gpus& found = *new Gpus(find_gpus());
  return found;
}

Gpu::Gpu(int ordinal, int handle, const std::string& product)
    : Device(KB_DEVICE_CUDA, "cuda:" + std::to_string(ordinal) + " (" + product + ")"),
      ordinal_(ordinal),
      handle_(handle),
      staging_(std::make_unique<Staging>(*this)) {}

Gpu::~Gpu() = default;

// May be repeated after a failure.
void Gpu::start() {
  const std::lock_guard lock(start_mutex_);
  if (started_) return;
  const Driver& api = driver();
  if (!context_) check(api.cuDevicePrimaryCtxRetain(&context_, handle_), "creating the context");
  check(api.cuDeviceGetAttribute(&multiprocessors_, kAttributeMultiprocessors, handle_), "reading attributes");
  int has_pools = 0;
  check(api.cuDeviceGetAttribute(&has_pools, kAttributeMemoryPools, handle_), "reading attributes");

  check(api.cuCtxPushCurrent(context_), "entering the context");
  const std::unique_ptr<const Driver, void (*)(const Driver*)> leave(&api, [](const Driver* entered) {
    Context popped = nullptr;
    entered->cuCtxPopCurrent(&popped);
  });
  if (has_pools != 0) {
    // A pool of our own leaves the settings of the device's default pool to the application.
    const PoolProperties properties{kAllocationPinned, 0, kLocationDevice, ordinal_, nullptr, {}};
    if (!pool_) check(api.cuMemPoolCreate(&pool_, &properties), "creating the memory pool");
    std::size_t total = 0;
    check(api.cuDeviceTotalMem(&total, handle_), "reading attributes");
    std::uint64_t kept = total / 4;
    check(api.cuMemPoolSetAttribute(pool_, kPoolReleaseThreshold, &kept), "creating the memory pool");
  }
  stream_ = std::make_shared<GpuStream>(*this);
  legacy_stream_ = std::make_shared<GpuStream>(*this, reinterpret_cast<Queue>(kLegacyStream));
  started_ = true;
}

Gpu::Scope::Scope(Gpu& gpu) {
  if (const std::string* first = gpu.lost_) throw Error(KB_ERROR_DEVICE_LOST, *first);
  if (!gpu.started_) gpu.start();
  Context current = nullptr;
  gpu.check(driver().cuCtxGetCurrent(&current), "entering the context");
  if (current == gpu.context_) return;
  gpu.check(driver().cuCtxPushCurrent(gpu.context_), "entering the context");
  pushed_ = true;
}

Gpu::Scope::~Scope() {
  Context popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&popped);
}

void Gpu::fail(Result result, const char* doing) {
  const std::string message = name + ": " + driver().describe(result) + " while " + doing;
  if (is_sticky(result)) {
    auto first = std::make_unique<std::string>(
        message + ". The device is unusable until the process restarts; a debug build finds out-of-range accesses");
    const std::string* none = nullptr;
    if (lost_.compare_exchange_strong(none, first.get())) none = first.release();
  }
  if (const std::string* first = lost_) throw Error(KB_ERROR_DEVICE_LOST, *first);
  throw Error(KB_ERROR_DEVICE, message);
}

void Gpu::allocate_with(std::int64_t bytes, const std::function<Result()>& attempt) {
  Result result = attempt();
  if (result == kOutOfMemory && pool_) {
    check(driver().cuCtxSynchronize(), "waiting for memory");
    check(driver().cuMemPoolTrimTo(pool_, 0), "trimming the memory pool");
    result = attempt();
  }
  if (result == kOutOfMemory) {
    throw Error(KB_ERROR_OUT_OF_MEMORY, name + ": out of memory for " + std::to_string(bytes) + " bytes");
  }
  check(result, "allocating memory");
}

char* Gpu::allocate_on(Queue queue, std::int64_t bytes) {
  void* memory = nullptr;
  const auto size = static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1));
  allocate_with(bytes, [&] {
    return pool_ ? driver().cuMemAllocFromPoolAsync(&memory, size, pool_, queue) : driver().cuMemAlloc(&memory, size);
  });
  return static_cast<char*>(memory);
}

void Gpu::free_on(Queue queue, char* memory) noexcept {
  if (pool_) {
    driver().cuMemFreeAsync(memory, queue);
  } else {
    driver().cuStreamSynchronize(queue);
    driver().cuMemFree(memory);
  }
}

char* Gpu::workspace(Queue queue) {
  const std::lock_guard lock(mutex_);
  char*& memory = workspaces_[queue];
  if (memory) return memory;
  char* fresh = allocate_on(queue, kWorkspaceBytes);
  const Result result = driver().cuMemsetD8Async(fresh, 0, kWorkspaceBytes, queue);
  if (result != 0) free_on(queue, fresh);
  check(result, "zeroing memory");
  return memory = fresh;
}

void Gpu::free_workspace(Queue queue) noexcept {
  const std::lock_guard lock(mutex_);
  if (const auto node = workspaces_.extract(queue); node && node.mapped()) free_on(queue, node.mapped());
}

Mark Gpu::mark(Queue queue) {
  Event event = nullptr;
  if (const std::lock_guard lock(mutex_); !spare_events_.empty()) {
    event = spare_events_.back();
    spare_events_.pop_back();
  }
  if (!event) check(driver().cuEventCreate(&event, kEventNoTiming), "ordering two streams");
  Mark result(event, [this](Event spare) {
    const std::lock_guard lock(mutex_);
    spare_events_.push_back(spare);
  });
  check(driver().cuEventRecord(event, queue), "ordering two streams");
  return result;
}

void Gpu::clean_up(const std::function<void()>& release) noexcept {
  for (int tries = 2; tries > 0; --tries) {
    try {
      const Scope scope(*this);
      return release();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  }
}

void Gpu::load(const kb_kernel& kernel) {
  const Scope scope(*this);
  load_functions(*this, kernel);
}

Stream& Gpu::default_stream() {
  if (!started_) start();
  return *stream_;
}

std::shared_ptr<Stream> Gpu::create_stream() {
  const Scope scope(*this);
  has_streams_ = true;
  return std::make_shared<GpuStream>(*this);
}

std::shared_ptr<Buffer> Gpu::allocate_pinned(std::int64_t bytes) {
  const Scope scope(*this);
  return std::make_shared<PageLockedBuffer>(*this, bytes);
}

std::shared_ptr<Buffer> Gpu::wrap(char* data, std::int64_t bytes) {
  const Scope scope(*this);
  return std::make_shared<GpuBuffer>(*stream_, data, bytes);
}

std::shared_ptr<Texture> Gpu::create_texture(const kb_texture_description& description) {
  const Scope scope(*this);
  auto texture = std::make_shared<GpuTexture>(*this, description);
  texture->create(*stream_);
  return texture;
}

void Gpu::write(const kb_constant& constant, std::span<const std::byte> bytes) {
  if (!constant.cuda) return;
  const Scope scope(*this);
  const char* error = constant.cuda(bytes.data(), std::ssize(bytes));
  synchronize();  // A copy from pageable memory may return before the data arrives.
  if (error) throw Error(KB_ERROR_DEVICE, name + ": " + error + " in " + constant.setter->name);
}

kb_fault* Gpu::fault_record() {
  if (!fault_record_) {
    void* record = allocate_on(stream_->queue(), sizeof(kb_fault));
    check(driver().cuMemsetD8Async(record, 0, sizeof(kb_fault), stream_->queue()), "zeroing memory");
    stream_->synchronize();
    fault_record_ = record;
  }
  return static_cast<kb_fault*>(fault_record_);
}

void Gpu::synchronize() {
  const Scope scope(*this);
  check(driver().cuCtxSynchronize(), "waiting for the device");
}

}  // namespace kbrt::cuda
