// A CUDA stream, and the order of the calls that share a buffer.
#pragma once

#include "backends/cuda/gpu.h"

namespace kbrt::cuda {

class GpuStream final : public Stream {
 public:
  // Work on a captured stream only adds to a graph (capture.h). It orders no buffer, and there is nothing to wait for.
  enum class Kind { plain, captured };

  // The context must be current.
  explicit GpuStream(Gpu& gpu, Kind kind = Kind::plain);
  // For a queue that always exists. Never destroy the result.
  GpuStream(Gpu& gpu, Queue queue) : Stream(gpu), gpu_(gpu), queue_(queue) {}
  ~GpuStream() override;

  void run(const Call& call) override;
  void copy(const Copy& copy) override;
  void fill(const Fill& fill) override;
  void synchronize() override;
  void sleep_until_done(const Buffers& buffers) override;
  std::shared_ptr<Buffer> allocate(std::int64_t bytes) override;
  std::unique_ptr<Timestamp> stamp() override;
  void rehearse(const Call& call) override;
  std::unique_ptr<Replay> prepare(std::span<const Step> steps) override;
  void make_cancellable() override;

  Queue queue() const { return queue_; }
  Gpu& gpu() const { return gpu_; }
  std::shared_ptr<GpuStream> shared() { return std::static_pointer_cast<GpuStream>(shared_from_this()); }

  // Call before queueing work on the buffers. It makes this stream wait for their earlier work on other streams.
  void begin_use(const Buffers& buffers);
  // Call after queueing that work, so that other streams can wait for it. `is_done` if it has been waited for.
  void end_use(const Buffers& buffers, bool is_done = false);
  // Copies between the regions, with no regard to buffers or a texture.
  void transfer(const Copy& copy);

 private:
  void wait_for(const RecordedEvent& event);

  Gpu& gpu_;
  Queue queue_ = nullptr;
  bool is_captured_ = false;
};

}  // namespace kbrt::cuda
