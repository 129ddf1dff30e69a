#include "cuda/gpu_stream.h"

#include "cuda/execute.h"
#include "cuda/transfer.h"
#include "error.h"

namespace kbrt::cuda {
namespace {

struct GpuBuffer final : Buffer {
  GpuBuffer(Gpu& gpu, std::int64_t bytes, std::shared_ptr<GpuStream> stream)
      : Buffer(gpu, bytes), gpu(gpu), last_stream(std::move(stream)) {
    data = gpu.allocate_on(last_stream->queue(), bytes);
  }

  ~GpuBuffer() override {
    try {
      const Gpu::Scope scope(gpu);
      gpu.free_on(last_stream->queue(), data);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device has no memory to give back.
    }
  }

  Gpu& gpu;
  std::shared_ptr<GpuStream> last_stream;  // All work on the buffer is on this stream, or ordered before it.
};

}  // namespace

GpuStream::GpuStream(Gpu& gpu) : Stream(gpu), gpu_(gpu) {
  gpu.check(driver().cuStreamCreate(&queue_, kStreamNonBlocking), "creating a stream");
}

GpuStream::~GpuStream() {
  try {
    const Gpu::Scope scope(gpu_);
    driver().cuStreamDestroy(queue_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device has no streams.
  }
}

std::shared_ptr<Buffer> GpuStream::allocate(std::int64_t bytes) {
  const Gpu::Scope scope(gpu_);
  auto buffer = std::make_shared<GpuBuffer>(gpu_, bytes, std::static_pointer_cast<GpuStream>(shared_from_this()));
  gpu_.check(driver().cuMemsetD8Async(buffer->data, 0, static_cast<std::size_t>(bytes), queue_), "zeroing memory");
  return buffer;
}

void GpuStream::follow(const GpuStream& other) {
  const Driver& api = driver();
  Event event = nullptr;
  Result result = api.cuEventCreate(&event, kEventNoTiming);
  if (result == 0) result = api.cuEventRecord(event, other.queue_);
  if (result == 0) result = api.cuStreamWaitEvent(queue_, event, 0);
  if (event) api.cuEventDestroy(event);
  gpu_.check(result, "ordering two streams");
}

// Events are recorded only when a buffer changes streams, so the usual call pays for none.
void GpuStream::take_over(const Buffers& buffers) {
  for (const auto& buffer : buffers) {
    if (&buffer->device != &gpu_) continue;
    std::shared_ptr<GpuStream>& last = static_cast<GpuBuffer&>(*buffer).last_stream;
    if (last.get() == this) continue;
    follow(*last);
    last = std::static_pointer_cast<GpuStream>(shared_from_this());
  }
}

void GpuStream::run(const Call& call) {
  const Gpu::Scope scope(gpu_);
  if ((call.kernel->flags & KB_KERNEL_DEFAULT_STREAM) != 0 && this != &gpu_.legacy_stream()) {
    gpu_.legacy_stream().follow(*this);
    gpu_.legacy_stream().run(call);
    return follow(gpu_.legacy_stream());
  }
  std::unique_lock turn(gpu_.debug_turn(), std::defer_lock);
  if (call.debug) turn.lock();
  take_over(call.buffers);
  execute(gpu_, *this, call);
}

void GpuStream::copy(const Copy& copy) {
  const Gpu::Scope scope(gpu_);
  take_over(copy.buffers);
  if (!copy.to_host && !copy.from_host) return copy_on_device(gpu_, queue_, copy.to, copy.from);
  gpu_.check(driver().cuStreamSynchronize(queue_), "waiting for queued work");
  Lease lane = gpu_.staging().acquire();
  if (copy.from_host) {
    upload(gpu_, lane, copy.to, copy.from);
  } else {
    download(gpu_, lane, copy.to, copy.from);
  }
}

void GpuStream::synchronize() {
  const Gpu::Scope scope(gpu_);
  gpu_.check(driver().cuStreamSynchronize(queue_), "waiting for queued work");
}

}  // namespace kbrt::cuda
