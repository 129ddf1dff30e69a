// kb_run_grid: shares a launch's blocks among the cores.
#include <algorithm>
#include <mutex>

#include "backends/cpu/block_runner.h"
#include "backends/cpu/limits.h"
#include "backends/cpu/timing.h"
#include "memory/region.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/slot.h"
#include "support/team.h"

namespace kbrt::cpu {
namespace {

// Idle block runners. Their stacks are kept for the next launch, whichever thread runs it.
class BlockRunners {
 public:
  std::int64_t run(BlockQueue& queue, int seat) {
    std::unique_ptr<BlockRunner> block_runner = take();
    const std::int64_t ran = block_runner->run(queue, seat);  // One that fails is in no state to be used again.
    const std::lock_guard lock(mutex_);
    if (std::ssize(idle_) < settings().threads) idle_.push_back(std::move(block_runner));
    return ran;
  }

 private:
  std::unique_ptr<BlockRunner> take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return std::make_unique<BlockRunner>();
    std::unique_ptr<BlockRunner> block_runner = std::move(idle_.back());
    idle_.pop_back();
    return block_runner;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<BlockRunner>> idle_;
};

void run_grid(const kb_grid& grid) {
  static auto& block_runners = *new BlockRunners;
  const std::int64_t blocks = block_count(grid.config);

  // A block's time may depend on the arguments, so only a launch of few threads trusts the last one's.
  auto& remembered = state_in<std::atomic<float>>(grid.state);
  const auto& block = grid.config.block;
  const float threads = static_cast<float>(blocks) * static_cast<float>(block[0] * block[1] * block[2]);
  const float thread_time = remembered.load(std::memory_order_relaxed);
  const bool is_short = thread_time > 0 && threads < 32768 && threads * thread_time < 2 * kWorthAThreadNanoseconds;
  const std::int64_t seats = is_short ? 1 : std::min<std::int64_t>(blocks, settings().threads);

  const std::int64_t batch = std::clamp<std::int64_t>(blocks / (seats * 32), 1, 1024);
  BlockQueue queue{grid, blocks, batch, {0, divide_up(blocks, batch), static_cast<int>(seats)}};
  Team::run(seats, [&](int seat) {
    const Clock::time_point start = Clock::now();
    const std::int64_t ran = block_runners.run(queue, seat);
    if (seat != 0 || ran == 0) return;
    remembered.store(nanoseconds_since(start) / (threads * static_cast<float>(ran) / static_cast<float>(blocks)),
                     std::memory_order_relaxed);
  });
}

}  // namespace
}  // namespace kbrt::cpu

kb_status KB_CALL kb_run_grid(const kb_grid* grid) {
  using namespace kbrt;
  return guarded([&] {
    check_launch(grid->name, grid->config, cpu::kLaunchLimits, -1);
    if (block_count(grid->config) > 0) cpu::run_grid(*grid);
  });
}
