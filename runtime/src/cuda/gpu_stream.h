// A CUDA stream, and the order of the calls that share a buffer.
#pragma once

#include "cuda/gpu.h"

namespace kbrt::cuda {

class GpuStream final : public Stream {
 public:
  // The context must be current.
  explicit GpuStream(Gpu& gpu);
  // For a queue that always exists. Never destroy the result.
  GpuStream(Gpu& gpu, Queue queue) : Stream(gpu), gpu_(gpu), queue_(queue) {}
  ~GpuStream() override;

  void run(const Call& call) override;
  void copy(const Copy& copy) override;
  void synchronize() override;
  std::shared_ptr<Buffer> allocate(std::int64_t bytes) override;

  Queue queue() const { return queue_; }

 private:
  // Makes this stream wait for what the other has queued.
  void follow(const GpuStream& other);
  // Makes this stream wait for the buffers' earlier work on other streams.
  void take_over(const Buffers& buffers);

  Gpu& gpu_;
  Queue queue_ = nullptr;
};

}  // namespace kbrt::cuda
