// What the runtime remembers about a kernel or a library.
#pragma once

#include <kernelbind/abi.h>

#include <array>
#include <atomic>
#include <memory>

namespace kbrt {

// A slot that a library sets aside for the runtime, filled on first use and never freed.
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

constexpr int kMaxGpus = 32;

struct KernelState {
  // How long the CPU took for an index last time; 0 before the first call.
  std::atomic<float> cpu_nanoseconds = 0;
  // The same by the wall clock, with all its threads, of the last call that had a buffer.
  std::atomic<float> wall_nanoseconds = 0;
  // Each GPU's loaded functions: slots for state_in.
  std::array<void*, kMaxGpus> gpu{};
};

inline KernelState& state_of(const kb_kernel& kernel) {
  return state_in<KernelState>(kernel.state, [] { return std::make_unique<KernelState>(); });
}

}  // namespace kbrt
