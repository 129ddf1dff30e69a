// Temporary host memory, from a pool. Fresh pages would cost a large sort more than the sorting does.
#pragma once

#include "memory/host_memory.h"

namespace kbrt::cpu::algorithms {

// Its contents are unspecified at first.
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(std::int64_t bytes);
  Scratch(Scratch&&) = default;
  Scratch& operator=(Scratch&&) = default;
  ~Scratch() {
    if (block_) give_back();
  }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(block_.get());
  }

 private:
  void give_back() noexcept;

  HostBlock block_;
  std::int64_t bytes_ = 0;
};

}  // namespace kbrt::cpu::algorithms
