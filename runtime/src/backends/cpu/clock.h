// The CPU remembers how long work took, to tell what is worth a thread.
#pragma once

#include <chrono>

namespace kbrt::cpu {

using Clock = std::chrono::steady_clock;

inline float nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(Clock::now() - start).count();
}

}  // namespace kbrt::cpu
