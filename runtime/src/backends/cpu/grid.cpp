#include "backends/cpu/grid.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "backends/cpu/block_runner.h"
#include "backends/cpu/limits.h"
#include "backends/cpu/timing.h"
#include "memory/region.h"
#include "queue/recording.h"
#include "support/cancellation.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/slot.h"
#include "support/team.h"

namespace kbrt::cpu {
namespace {

// Idle block runners. Their stacks are kept for the next launch. A seat looks on its own shelf first, so it usually
// gets the runner that is in its core's cache, and waits for nobody.
class BlockRunners {
 public:
  std::int64_t run(BlockQueue& queue, int seat) {
    std::unique_ptr<BlockRunner> block_runner = take(seat);
    const std::int64_t ran = block_runner->run(queue, seat);  // One that fails is in no state to be used again.
    keep(std::move(block_runner), seat);
    return ran;
  }

 private:
  struct alignas(64) Shelf {
    std::atomic<BlockRunner*> idle = nullptr;
  };

  std::unique_ptr<BlockRunner> take(std::size_t seat) {
    for (std::size_t k = 0; k < shelves_.size(); ++k) {
      if (BlockRunner* found = shelves_[(seat + k) % shelves_.size()].idle.exchange(nullptr))
        return std::unique_ptr<BlockRunner>(found);
    }
    return std::make_unique<BlockRunner>();
  }

  void keep(std::unique_ptr<BlockRunner> block_runner, std::size_t seat) {
    for (std::size_t k = 0; k < shelves_.size() && block_runner; ++k)
      block_runner.reset(shelves_[(seat + k) % shelves_.size()].idle.exchange(block_runner.release()));
  }

  std::vector<Shelf> shelves_ = std::vector<Shelf>(settings().threads);
};

// Returns how many cores a launch gets. The time that a thread took in earlier launches may not hold for other
// arguments, so only a launch of few threads goes by it.
std::int64_t seats_for(std::int64_t blocks, float threads, float thread_time) {
  constexpr float kFewThreads = 1 << 17;
  const auto most = static_cast<float>(std::min<std::int64_t>(blocks, settings().threads));
  const bool is_known = thread_time > 0 && threads < kFewThreads;
  return static_cast<std::int64_t>(is_known ? std::clamp(threads * thread_time / kWorthAThreadNanoseconds, 1.0F, most)
                                            : most);
}

// A cancellation waits for the batches that have started, so those are single blocks unless blocks are known to be
// too short to be worth handing out.
std::int64_t longest_batch(bool is_cancellable, float block_time) {
  if (!is_cancellable) return 1024;
  return block_time > 0 ? static_cast<std::int64_t>(std::clamp(kWorthAThreadNanoseconds / block_time, 1.0F, 32.0F)) : 1;
}

}  // namespace

void run_grid(const kb_grid& grid) {
  static auto& block_runners = *new BlockRunners;
  const std::int64_t blocks = block_count(grid.config);

  auto& remembered = state_in<std::atomic<float>>(grid.state);
  const auto& block = grid.config.block;
  const float threads = static_cast<float>(blocks) * static_cast<float>(block[0] * block[1] * block[2]);
  const float thread_time = remembered.load(std::memory_order_relaxed);
  const std::int64_t seats = seats_for(blocks, threads, thread_time);

  // A block may spin on an earlier one, which a cancellation must then not drop. So all seats take from one share.
  const std::atomic<bool>* cancellation = blocks > 1 ? CancellationScope::flag() : nullptr;
  const int shares = cancellation ? 1 : static_cast<int>(seats);
  const float block_time = thread_time * threads / static_cast<float>(blocks);
  const std::int64_t batch =
      std::clamp<std::int64_t>(blocks / (seats * 32), 1, longest_batch(cancellation != nullptr, block_time));
  BlockQueue queue{grid, blocks, batch, {0, divide_up(blocks, batch), shares}, cancellation};
  Team::run(seats, [&](int seat) {
    const Clock::time_point start = Clock::now();
    const std::int64_t ran = block_runners.run(queue, seat);
    // The time of a lone block is mostly that of starting it.
    if (seat != 0 || ran == 0 || blocks == 1) return;
    const float measured = nanoseconds_since(start) / (threads * static_cast<float>(ran) / static_cast<float>(blocks));
    // It falls slowly, so that short launches between long ones do not leave those with one core.
    remembered.store(std::max(measured, thread_time * 0.75F), std::memory_order_relaxed);
  });
  if (cancellation) stop_if_cancelled();
}

}  // namespace kbrt::cpu

kb_status KB_CALL kb_run_grid(const kb_grid* grid) {
  using namespace kbrt;
  return guarded([&] {
    check_launch(grid->name, grid->config, cpu::kLaunchLimits, -1);
    stop_if_cancelled();
    if (block_count(grid->config) > 0 && !Recording::is_rehearsing()) cpu::run_grid(*grid);
  });
}
