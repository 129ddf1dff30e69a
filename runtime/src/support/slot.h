// The runtime keeps what it knows about a kernel or a library in pointer-sized slots, which are null at first.
#pragma once

#include <atomic>
#include <memory>

namespace kbrt {

// Returns the object in a slot. The first use fills the slot with `make()`, and the object is never freed.
template <class State, class Make>
State& state_in(void** slot, Make make) {
  const std::atomic_ref<void*> shared(*slot);
  void* state = shared.load(std::memory_order_acquire);
  if (!state) {
    std::unique_ptr<State> fresh = make();
    if (shared.compare_exchange_strong(state, fresh.get())) state = fresh.release();
  }
  return *static_cast<State*>(state);
}

template <class State>
State& state_in(void** slot) {
  return state_in<State>(slot, [] { return std::make_unique<State>(); });
}

}  // namespace kbrt
