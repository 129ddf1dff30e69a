// A GPU's memory, and the page-locked host memory that it reaches. The constructors need the context.
#pragma once

#include "backends/cuda/gpu_stream.h"

namespace kbrt::cuda {

struct GpuBuffer final : Buffer {
  // Allocates from the pool.
  GpuBuffer(GpuStream& stream, std::int64_t bytes);
  // Wraps the caller's memory. Throws unless the driver knows it as this GPU's.
  GpuBuffer(GpuStream& stream, char* memory, std::int64_t bytes);
  ~GpuBuffer() override;

  void synchronize() override;

  Gpu& gpu;
  std::shared_ptr<GpuStream> last_stream;  // All work on the buffer is on this stream, or ordered before it.
  // Where that work ends, if it is known. Another stream then need not wait for what has been queued since.
  RecordedEvent last_use;
  bool is_idle = false;
  MemoryInUse counted;
};

struct PageLockedBuffer final : Buffer {
  PageLockedBuffer(Gpu& gpu, std::int64_t bytes);
  ~PageLockedBuffer() override;

  Gpu& gpu;
  MemoryInUse counted;
};

}  // namespace kbrt::cuda
