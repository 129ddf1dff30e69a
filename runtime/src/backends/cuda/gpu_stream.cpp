#include "backends/cuda/gpu_stream.h"

#include "backends/cuda/capture.h"
#include "backends/cuda/events.h"
#include "backends/cuda/execute.h"
#include "backends/cuda/gpu_buffer.h"
#include "backends/cuda/gpu_texture.h"
#include "backends/cuda/transfer.h"
#include "call/host_code.h"
#include "support/error.h"

namespace kbrt::cuda {

GpuStream::GpuStream(Gpu& gpu, Kind kind) : Stream(gpu), gpu_(gpu), is_captured_(kind == Kind::captured) {
  gpu.check(driver().cuStreamCreate(&queue_, kStreamNonBlocking), "creating a stream");
}

GpuStream::~GpuStream() {
  gpu_.clean_up([this] {
    gpu_.free_workspace(queue_);
    driver().cuStreamDestroy(queue_);
  });
}

std::shared_ptr<Buffer> GpuStream::allocate(std::int64_t bytes) {
  const Gpu::Scope scope(gpu_);
  auto buffer = std::make_shared<GpuBuffer>(*this, bytes);
  gpu_.check(driver().cuMemsetD8Async(buffer->data, 0, static_cast<std::size_t>(bytes), queue_), "zeroing memory");
  if (!is_captured_) buffer->last_use = gpu_.record_event(queue_);
  return buffer;
}

std::unique_ptr<Timestamp> GpuStream::stamp() {
  const Gpu::Scope scope(gpu_);
  return make_timestamp(gpu_, queue_);
}

// A host function launches for itself, perhaps through its own cudart, so the runtime cannot hold its launches back.
// They go to a capture that is then discarded.
void GpuStream::rehearse(const Call& call) {
  const Gpu::Scope scope(gpu_);
  Capture discarded(*this);
  rehearse_host_code(call.kernel->table.cuda->host, call, discarded.stream(), discarded.stream().queue(), nullptr);
}

std::unique_ptr<Replay> GpuStream::prepare(std::span<const Step> steps) {
  const Gpu::Scope scope(gpu_);
  return capture(*this, steps);
}

void GpuStream::make_cancellable() {
  const Gpu::Scope scope(gpu_);
  throttle = make_throttle(gpu_, queue_);
  Stream::make_cancellable();
}

void GpuStream::wait_for(const RecordedEvent& event) {
  gpu_.check(driver().cuStreamWaitEvent(queue_, event.get(), 0), "ordering two streams");
}

void GpuStream::begin_use(const Buffers& buffers) {
  if (is_captured_) return;
  for (const auto& each : buffers) {
    if (each->device != &gpu_) continue;
    auto& buffer = static_cast<GpuBuffer&>(*each.buffer);
    if (buffer.last_stream.get() != this) {
      if (!buffer.is_idle) wait_for(buffer.last_use ? buffer.last_use : gpu_.record_event(buffer.last_stream->queue_));
      buffer.last_stream = shared();
    }
    buffer.last_use = nullptr;
    buffer.is_idle = false;
  }
}

// A program with one stream pays for no event.
void GpuStream::end_use(const Buffers& buffers, bool is_done) {
  if (is_captured_ || (!is_done && !gpu_.has_streams())) return;
  RecordedEvent event;
  for (const auto& each : buffers) {
    if (each->device != &gpu_) continue;
    if (!event && !is_done) event = gpu_.record_event(queue_);
    static_cast<GpuBuffer&>(*each.buffer).last_use = event;
    static_cast<GpuBuffer&>(*each.buffer).is_idle = is_done;
  }
}

void GpuStream::run(const Call& call) {
  const Gpu::Scope scope(gpu_);
  if (GpuStream& legacy = gpu_.legacy_stream(); call.kernel->uses_legacy_stream && this != &legacy) {
    legacy.wait_for(gpu_.record_event(queue_));
    legacy.run(call);
    return wait_for(gpu_.record_event(legacy.queue_));
  }
  std::unique_lock one_debug_call(gpu_.debug_mutex(), std::defer_lock);
  if (call.debug) one_debug_call.lock();
  begin_use(call.buffers);
  const auto mirror_textures = [&] {
    for (const Operand& operand : call.operands) {
      if (!operand.texture || !operand.written) continue;
      const bool wrote_array = operand.parameter->as<TextureDemand>()->reading == TextureDemand::Reading::surface;
      static_cast<GpuTexture*>(operand.texture)->mirror(queue_, wrote_array);
    }
  };
  try {
    execute(gpu_, *this, call);
  } catch (...) {
    gpu_.clean_up(mirror_textures);  // It may have written some texels.
    throw;
  }
  mirror_textures();
  end_use(call.buffers);
  gpu_.flush(queue_);
}

void GpuStream::transfer(const Copy& copy) {
  if (!copy.to_host && !copy.from_host) return copy_on_device(gpu_, queue_, copy.to, copy.from);
  if (copy.is_page_locked) return copy_page_locked(gpu_, queue_, copy.to, copy.from);
  gpu_.check(driver().cuStreamSynchronize(queue_), "waiting for queued work");
  Lease lease = gpu_.staging().acquire();
  if (copy.from_host) {
    upload(gpu_, lease, copy.to, copy.from);
  } else {
    download(gpu_, lease, copy.to, copy.from);
  }
}

void GpuStream::copy(const Copy& copy) {
  const Gpu::Scope scope(gpu_);
  begin_use(copy.buffers);
  copy.texture ? static_cast<GpuTexture*>(copy.texture)->copy(*this, copy) : transfer(copy);
  end_use(copy.buffers, !copy.texture && (copy.to_host || copy.from_host));
  gpu_.flush(queue_);
}

void GpuStream::fill(const Fill& fill) {
  const Gpu::Scope scope(gpu_);
  begin_use(fill.buffers);
  fill_on_device(gpu_, queue_, fill.to, fill.element);
  end_use(fill.buffers);
  gpu_.flush(queue_);
}

void GpuStream::synchronize() {
  if (is_captured_) return;
  const Gpu::Scope scope(gpu_);
  gpu_.check(driver().cuStreamSynchronize(queue_), "waiting for queued work");
}

// This waits for an event, because after a fault the driver would skip a host callback.
void GpuStream::sleep_until_done(const Buffers& buffers) {
  const Gpu::Scope scope(gpu_);
  begin_use(buffers);
  const Driver& api = driver();
  Event event = nullptr;
  Result result = api.cuEventCreate(&event, kEventNoTiming | kEventBlocking);
  if (result == 0) result = api.cuEventRecord(event, queue_);
  if (result == 0) result = api.cuEventSynchronize(event);
  if (event) api.cuEventDestroy(event);
  gpu_.check(result, "waiting for queued work");
  end_use(buffers, true);
}

}  // namespace kbrt::cuda
