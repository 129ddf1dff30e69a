// Queues the kernels of each whole-array operation. Nothing here waits for the GPU.
#pragma once

#include "algorithms/operation.h"
#include "backends/cuda/scratch_memory.h"

namespace kbrt::cuda::algorithms {

// A queue, and the scratch memory of one operation on it, which goes back to the pool in the queue's order.
class Launcher {
 public:
  Launcher(Gpu& gpu, Queue queue) : gpu_(gpu), queue_(queue), scratch_(gpu, queue) {}

  char* allocate(std::int64_t bytes) { return scratch_.allocate(bytes); }
  void clear(void* memory, std::int64_t bytes);

  // The rows are aligned and on the device. All memory is allocated before any row is written.
  void perform(const Sort& sort, const Rows& rows);
  void perform(const Scan& scan, const Rows& rows);
  void perform(const Compact& compact, const Rows& rows);
  void perform(const Histogram& histogram, const Rows& rows);
  void perform(const TopK& top_k, const Rows& rows);

 private:
  class Sorter;

  template <class T>
  T* allocate_zeros(std::int64_t count);
  template <class Parameters>
  void launch(const std::string& kernel, std::int64_t blocks, int threads, Parameters parameters);
  // The blocks for a kernel whose threads share out `bytes` bytes, and count them in 32 bits.
  std::int64_t blocks_to_read(std::int64_t bytes, int threads) const;

  Gpu& gpu_;
  Queue queue_;
  ScratchMemory scratch_;
};

// Loads the modules that `perform` will need.
void load_kernels(Gpu& gpu, const Operation& operation);

}  // namespace kbrt::cuda::algorithms
