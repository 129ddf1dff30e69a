// A graph on a GPU is a CUDA graph. Its steps are handed, once, to a stream that the driver is capturing, so whatever
// can be queued can be captured. The scratch memory that they take from that stream belongs to the graph.
#pragma once

#include <map>

#include "backends/cuda/gpu_stream.h"

namespace kbrt::cuda {

// One capture, from its start to its end. Only the thread that made it may use it, with the context current.
class Capture {
 public:
  // Scratch memory is allocated in the order of `home`.
  explicit Capture(GpuStream& home);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // These return this thread's capture, or null. `of` returns it only if it is capturing that queue.
  static Capture* current() { return current_; }
  static Capture* of(Queue queue) { return current_ && current_->stream_->queue() == queue ? current_ : nullptr; }

  GpuStream& stream() { return *stream_; }

  // The Gpu calls these for a captured queue, in place of its pool. A graph's steps run one after another, so a later
  // step may reuse what an earlier one has freed.
  char* allocate(std::int64_t bytes);
  void free(const char* memory) noexcept;
  char* workspace();

  // Ends the capture.
  std::unique_ptr<Replay> finish();

 private:
  struct Block {
    std::int64_t bytes;
    bool is_free;
  };

  char* allocate_anew(std::int64_t bytes);

  static inline thread_local Capture* current_ = nullptr;

  GpuStream& home_;
  Buffers scratch_;
  std::shared_ptr<GpuStream> stream_;
  std::map<char*, Block, std::less<>> blocks_;
  char* workspace_ = nullptr;
  std::unique_lock<SharedMutex> no_context_waits_;
};

// As Stream::prepare.
std::unique_ptr<Replay> capture(GpuStream& home, std::span<const Step> steps);

}  // namespace kbrt::cuda
