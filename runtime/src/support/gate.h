// Counts the calls that are inside a library, so that its code can be changed at a moment when there is none.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

namespace kbrt {

class Gate {
 public:
  // Counts one call as inside. It first waits if the code is being changed.
  class Pass {
   public:
    explicit Pass(Gate& gate) : count_(gate.count_for(this)) {
      ++count_;
      if (gate.state_ != State::open) gate.wait_outside(count_);
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { count_.fetch_sub(1, std::memory_order_release); }

   private:
    std::atomic<int>& count_;
  };

  // Exists while a call runs code that may make further calls. Those must not wait for the first one to end.
  class Nesting {
   public:
    Nesting() { ++depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

    static bool is_active() { return depth_ > 0; }

   private:
    static inline thread_local int depth_ = 0;
  };

  // Holds new calls back, waits for those inside, and runs `change`, which must be short. One thread at a time.
  void while_empty(const std::function<void()>& change);

 private:
  enum class State { open, emptying, shut };
  struct alignas(64) Count {
    std::atomic<int> calls = 0;
  };

  // Threads are told apart by their stacks, so that they seldom share a cache line.
  std::atomic<int>& count_for(const void* on_stack) {
    const std::uint64_t stack = reinterpret_cast<std::uintptr_t>(on_stack) >> 16;
    return counts_[stack * 0x9E3779B97F4A7C15 >> 59].calls;
  }
  void wait_outside(std::atomic<int>& count);
  bool is_empty() const;
  void set(State state);

  std::atomic<State> state_ = State::open;
  std::array<Count, 32> counts_;
};

}  // namespace kbrt
