// Device memory that one call or whole-array operation needs only while it runs.
#pragma once

#include <vector>

#include "backends/cuda/gpu.h"

namespace kbrt::cuda {

// The memory is allocated and freed in the queue's order, so work that was queued may outlive this object.
class ScratchMemory {
 public:
  ScratchMemory(Gpu& gpu, Queue queue) : gpu_(gpu), queue_(queue) {}
  ScratchMemory(const ScratchMemory&) = delete;
  ScratchMemory& operator=(const ScratchMemory&) = delete;
  ~ScratchMemory() {
    for (char* memory : blocks_) gpu_.free_on(queue_, memory);
  }

  char* allocate(std::int64_t bytes) {
    blocks_.reserve(blocks_.size() + 1);  // So that a failure cannot lose the memory.
    return blocks_.emplace_back(gpu_.allocate_on(queue_, bytes));
  }

 private:
  Gpu& gpu_;
  Queue queue_;
  std::vector<char*> blocks_;
};

}  // namespace kbrt::cuda
