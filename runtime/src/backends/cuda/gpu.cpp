#include "backends/cuda/gpu.h"

#include <algorithm>

#include "backends/cuda/capture.h"
#include "backends/cuda/functions.h"
#include "backends/cuda/gpu_buffer.h"
#include "backends/cuda/gpu_stream.h"
#include "backends/cuda/gpu_texture.h"
#include "backends/cuda/modules.h"
#include "backends/cuda/staging.h"
#include "call/call.h"
#include "support/error.h"

namespace kbrt::cuda {
namespace {

Gpus find_gpus() {
  const Driver& api = driver();
  if (!api.why_unusable.empty()) return {{}, api.why_unusable};
  Gpus found{{}, "the NVIDIA driver reports no GPU"};
  int count = 0;
  Result result = api.cuDeviceGetCount(&count);
  for (int ordinal = 0; result == 0 && ordinal < std::min(count, kMaxDevices - 1); ++ordinal) {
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
    : Device(KB_DEVICE_CUDA, ordinal + 1, "cuda:" + std::to_string(ordinal) + " (" + product + ")"),
      ordinal_(ordinal),
      handle_(handle),
      legacy_stream_(std::make_shared<GpuStream>(*this, reinterpret_cast<Queue>(kLegacyStream))),
      staging_(std::make_unique<Staging>(*this)) {}

Gpu::~Gpu() = default;

// A reference to the primary context, which is current while this exists. The driver frees the context, with hundreds
// of megabytes on the device, when the process's last reference goes.
class Gpu::PrimaryContext {
 public:
  explicit PrimaryContext(Gpu& gpu) : gpu_(gpu) {
    gpu.check(driver().cuDevicePrimaryCtxRetain(&context_, gpu.handle_), "creating the context");
    const Result result = driver().cuCtxPushCurrent(context_);
    if (result != 0) driver().cuDevicePrimaryCtxRelease(gpu.handle_);
    gpu.check(result, "entering the context");
  }
  PrimaryContext(const PrimaryContext&) = delete;
  PrimaryContext& operator=(const PrimaryContext&) = delete;
  ~PrimaryContext() {
    Context popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
    if (context_) driver().cuDevicePrimaryCtxRelease(gpu_.handle_);
  }

  // Keeps the reference for the life of the process.
  Context keep() { return std::exchange(context_, nullptr); }

 private:
  Gpu& gpu_;
  Context context_ = nullptr;
};

// A start that fails keeps nothing, and may be repeated.
void Gpu::start() {
  const std::lock_guard lock(start_mutex_);
  if (started_) return;
  PrimaryContext context(*this);
  multiprocessors_ = attribute(kAttributeMultiprocessors);
// No attribute names WDDM, which also serves WSL. But on a GPU newer than Maxwell, Windows alone has managed memory
// without concurrent access to it, and TCC is its other driver model.
#ifdef _WIN32
  const bool may_be_windows = true;
#else
  const bool may_be_windows = attribute(kAttributeMajor) >= 6 && attribute(kAttributeManaged) != 0;
#endif
  is_under_wddm_ = may_be_windows && attribute(kAttributeConcurrentManaged) == 0 && attribute(kAttributeTcc) == 0;
  try {
    create_pool();
    stream_ = std::make_shared<GpuStream>(*this);
  } catch (...) {
    if (pool_) driver().cuMemPoolDestroy(std::exchange(pool_, nullptr));
    throw;
  }
  context_ = context.keep();
  started_ = true;
}

int Gpu::attribute(int which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, handle_), "reading attributes");
  return value;
}

void Gpu::bind_to_thread() {
  if (!started_) start();
  check(driver().cuCtxSetCurrent(context_), "entering the context");
}

Gpu::Scope::Scope(Gpu& gpu) {
  if (const DriverError* first = gpu.lost_) throw DriverError(*first);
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
    std::string text = message + ". The device is unusable until the process restarts";
    if (const char* advice = advice_for(result, is_under_wddm_)) text += std::string("; ") + advice;
    auto first = std::make_unique<DriverError>(KB_ERROR_DEVICE_LOST, text, result);
    const DriverError* none = nullptr;
    if (lost_.compare_exchange_strong(none, first.get())) none = first.release();
  }
  if (const DriverError* first = lost_) throw DriverError(*first);
  throw DriverError(KB_ERROR_DEVICE, message, result);
}

Result Gpu::wait_for_context() {
  if (Capture::current()) return kNotWhileCapturing;
  std::unique_lock turn(turnstile_);
  const std::shared_lock no_captures(context_waits_);
  turn.unlock();
  return driver().cuCtxSynchronize();
}

std::unique_lock<SharedMutex> Gpu::exclude_context_waits() {
  const std::lock_guard turn(turnstile_);
  return std::unique_lock(context_waits_);
}

// Asking after a queue makes WDDM send its batch. A failure is left to the next wait.
void Gpu::send_batch(Queue queue) {
  if (!Capture::of(queue)) driver().cuStreamQuery(queue);
}

RecordedEvent Gpu::record_event(Queue queue) {
  Event event = nullptr;
  if (const std::lock_guard lock(mutex_); !spare_events_.empty()) {
    event = spare_events_.back();
    spare_events_.pop_back();
  }
  if (!event) check(driver().cuEventCreate(&event, kEventNoTiming), "ordering two streams");
  RecordedEvent result(event, [this](Event spare) {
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

void Gpu::probe(const kb_kernel& kernel) {
  if (const DriverError* first = lost_) throw DriverError(*first);
  const void* library = library_with_ptx(kernel);
  if (library) check_targets(*this, library);
  const PrimaryContext context(*this);
  if (library) {
    try_compiling(*this, library);
  } else {
    find_function(*this, kernel, KB_CUDA_PLAIN);
  }
  start();
}

void Gpu::accept(const Call& call) {
  const Functions& functions = functions_of(*this, *call.kernel);
  if (!call.is_global_kernel()) return;
  check_launch(call.kernel->name, call.config(), functions.limits, call.kernel->parameter_count());
}

void Gpu::remember(const Call& call) {
  if (const Functions* functions = loaded_functions(*this, *call.kernel); functions && functions->repeats)
    functions->repeats->remember(call);
}

bool Gpu::repeat(const kb_library& library, const Kernel& kernel, kb_stream* stream, const void* const* arguments) {
  const Functions* functions = loaded_functions(*this, kernel);
  return functions && functions->repeats && functions->repeats->repeat(library, stream, arguments);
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
  legacy_stream_->synchronize();  // A copy from pageable memory may return before the data arrives.
  if (error) throw Error(KB_ERROR_DEVICE, name + ": " + error + " in " + constant.setter->name);
}

kb_fault* Gpu::fault_record(Queue queue) {
  if (!fault_record_) fault_record_ = allocate_zeroed(queue, sizeof(kb_fault));
  return static_cast<kb_fault*>(fault_record_);
}

void Gpu::synchronize() {
  const Scope scope(*this);
  check(wait_for_context(), "waiting for the device");
}

}  // namespace kbrt::cuda
