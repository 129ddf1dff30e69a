// The CPU remembers how long work took, to tell what is worth a thread.
#pragma once

#include <atomic>
#include <chrono>

#include "call/kernel.h"
#include "support/slot.h"

namespace kbrt::cpu {

using Clock = std::chrono::steady_clock;

// The default stream does work that is shorter than this on its caller's thread.
constexpr float kShortWorkNanoseconds = 2e6;

inline float nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(Clock::now() - start).count();
}

// How long an index of a kernel took in its last call; 0 before the first.
struct Timings {
  std::atomic<float> core_nanoseconds = 0;
  std::atomic<float> wall_nanoseconds = 0;  // With all threads at work. Only calls that have a buffer measure it.
};

inline Timings& timings_of(const Kernel& kernel) { return state_in<Timings>(kernel.device_slots.data()); }

}  // namespace kbrt::cpu
