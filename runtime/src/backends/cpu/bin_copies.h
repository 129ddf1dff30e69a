// The copies of a call's bins that its threads add to, so that they need no atomic operations.
#pragma once

#include <cstdlib>
#include <memory>
#include <mutex>
#include <vector>

#include "call/call.h"

namespace kbrt::cpu {

class BinCopies {
 public:
  explicit BinCopies(const Call& call) : call_(call) {}

  // Gives the thread that has these arguments its own copies, where that pays. Any thread may call this.
  void lend(Arguments& arguments);
  // Adds the copies to the bins, once all threads have ended.
  void add_up(const Arguments& arguments) const;

 private:
  struct Copy {
    const Operand* operand;
    std::unique_ptr<void, decltype(&std::free)> memory;
  };

  const Call& call_;
  std::mutex mutex_;
  std::vector<Copy> copies_;
};

}  // namespace kbrt::cpu
