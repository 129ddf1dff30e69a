#include "support/gate.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

namespace kbrt {

// A call raises its count and then reads the state, and `while_empty` does the reverse, so one of them sees the other.
void Gate::wait_outside(std::atomic<int>& count) {
  for (State seen = state_; seen != State::open; seen = state_) {
    if (seen == State::emptying && Nesting::is_active()) return;
    --count;
    state_.wait(seen);
    ++count;
  }
}

bool Gate::is_empty() const {
  return std::ranges::all_of(counts_, [](const Count& count) { return count.calls == 0; });
}

void Gate::set(State state) {
  state_ = state;
  state_.notify_all();
}

// A call inside may be waiting for one that is held back. So the gate opens again now and then, ever more seldom.
void Gate::while_empty(const std::function<void()>& change) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  for (Clock::duration patience = 100ms;; patience *= 2) {
    set(State::emptying);
    for (const auto end = Clock::now() + patience; Clock::now() < end; std::this_thread::sleep_for(100us)) {
      if (!is_empty()) continue;
      set(State::shut);
      if (is_empty()) {
        const auto reopen = [](Gate* gate) { gate->set(State::open); };
        const std::unique_ptr<Gate, decltype(reopen)> at_end(this, reopen);
        return change();
      }
      set(State::emptying);
    }
    set(State::open);
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace kbrt
