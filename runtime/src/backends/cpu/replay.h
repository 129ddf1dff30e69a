// A graph on the CPU: its steps run back to back on one thread, and the pool stays awake between them.
#pragma once

#include <atomic>

#include "backends/cpu/timing.h"
#include "queue/device.h"
#include "support/team.h"

namespace kbrt::cpu {

class CpuReplay final : public Replay {
 public:
  explicit CpuReplay(std::span<const Step> steps) : steps_(steps) {}

  void run(Stream& stream, const Buffers& /*buffers*/) override {
    const Team::StayAwake awake;
    const Clock::time_point start = Clock::now();
    run_steps(steps_, stream);
    nanoseconds_.store(nanoseconds_since(start), std::memory_order_relaxed);
  }

  bool would_block(const Stream& stream) const override {
    const float last = nanoseconds_.load(std::memory_order_relaxed);
    return !stream.is_default() || last == 0 || last > kShortWorkNanoseconds;
  }

 private:
  std::span<const Step> steps_;
  std::atomic<float> nanoseconds_ = 0;  // Of the last run.
};

}  // namespace kbrt::cpu
