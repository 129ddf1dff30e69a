#include "backends/cuda/gpu_buffer.h"

#include <algorithm>

#include "memory/host_memory.h"
#include "support/error.h"

namespace kbrt::cuda {

GpuBuffer::GpuBuffer(GpuStream& stream, std::int64_t bytes)
    : Buffer(&stream.device, bytes, Kind::owned),
      gpu(stream.gpu()),
      last_stream(stream.shared()),
      counted(gpu.position, bytes) {
  data = gpu.allocate_on(stream.queue(), bytes);
}

GpuBuffer::GpuBuffer(GpuStream& stream, char* memory, std::int64_t bytes)
    : Buffer(&stream.device, bytes, Kind::wrapped),
      gpu(stream.gpu()),
      last_stream(stream.shared()),
      is_idle(true),
      counted(gpu.position, 0) {
  data = memory;
  if (bytes == 0) return;
  // A wrong pointer would cost the process its device.
  int ordinal = -1;
  char* start = nullptr;
  std::size_t size = 0;
  Result result = driver().cuPointerGetAttribute(&ordinal, kPointerDevice, memory);
  if (result == 0) result = driver().cuPointerGetAttribute(static_cast<void*>(&start), kPointerRangeStart, memory);
  if (result == 0) result = driver().cuPointerGetAttribute(&size, kPointerRangeSize, memory);
  if (is_sticky(result)) gpu.check(result, "looking at a pointer");
  if (result != 0 || ordinal != gpu.ordinal()) {
    throw Error(KB_ERROR_ARGUMENT, "the pointer is not to memory on " + gpu.name, 0);
  }
  if (const std::int64_t room = start + size - memory; bytes > room) {
    throw Error(KB_ERROR_ARGUMENT,
                "the pointer's allocation ends after " + std::to_string(room) + " bytes, not " + std::to_string(bytes),
                1);
  }
  // The range may be only reserved.
  int is_mapped = 0;
  if (driver().cuPointerGetAttribute(&is_mapped, kPointerMapped, memory + bytes - 1) != 0 || is_mapped == 0)
    throw Error(KB_ERROR_ARGUMENT, "fewer than " + std::to_string(bytes) + " bytes are mapped at the pointer", 1);
}

GpuBuffer::~GpuBuffer() {
  if (kind == Kind::owned) gpu.clean_up([this] { gpu.free_on(last_stream->queue(), data); });
}

void GpuBuffer::synchronize() {
  const Gpu::Scope scope(gpu);
  if (is_idle) return;
  gpu.check(last_use ? driver().cuEventSynchronize(last_use.get()) : driver().cuStreamSynchronize(last_stream->queue()),
            "waiting for queued work");
  is_idle = true;
}

PageLockedBuffer::PageLockedBuffer(Gpu& gpu, std::int64_t bytes)
    : Buffer(nullptr, bytes, Kind::page_locked), gpu(gpu), counted(0, bytes) {
  void* memory = nullptr;
  const auto size = static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1));
  const Result result = driver().cuMemHostAlloc(&memory, size, kHostAllocPortable | kHostAllocMapped);
  if (result != 0 && !is_sticky(result)) {
    throw Error(KB_ERROR_OUT_OF_MEMORY,
                gpu.name + ": cannot lock " + std::to_string(bytes) + " bytes of memory: " + driver().describe(result));
  }
  gpu.check(result, "allocating page-locked memory");
  data = static_cast<char*>(memory);
  fill_in_parallel(Region::dense(data, {1, 1, bytes}, 1), 0);
}

PageLockedBuffer::~PageLockedBuffer() {
  gpu.clean_up([this] { driver().cuMemFreeHost(data); });
}

}  // namespace kbrt::cuda
