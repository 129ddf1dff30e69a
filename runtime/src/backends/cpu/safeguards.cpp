#include "backends/cpu/safeguards.h"

#include <string>
#include <thread>
#include <utility>

#include "backends/cpu/block_runner.h"
#include "backends/cpu/grid.h"
#include "backends/cpu/timing.h"
#include "support/error.h"

namespace kbrt::cpu {
namespace {

// A kernel that has spun this long is waiting for a thread that cannot start.
constexpr std::chrono::seconds kLongestWait{3};

// A kernel's entry has no result, and no exception may pass through it. So a failure on the runtime's stack is noted
// here, with its message as the thread's last error.
thread_local bool has_tile_failed = false;

struct Tile {
  kb_cpu_entry entry;
  const kb_launch* launch;
  const void* const* arguments;
};

void run_tile(kb_block* block, std::uint32_t /*first*/) {
  const Tile& tile = *static_cast<const Tile*>(block->grid->closure);
  tile.entry(tile.launch, tile.arguments);
}

}  // namespace

void throw_if_tile_failed(const char* kernel) {
  if (std::exchange(has_tile_failed, false))
    throw Error(KB_ERROR_DEVICE, std::string(kb_last_error()) + ", in kernel '" + kernel + "'");
}

}  // namespace kbrt::cpu

void KB_CALL kb_run_on_own_stack(kb_cpu_entry entry, const kb_launch* launch, const void* const* arguments) {
  using namespace kbrt::cpu;
  static void* state;
  const Tile tile{entry, launch, arguments};
  const kb_grid one_thread{{{1, 1, 1}, {1, 1, 1}, 0}, {run_tile, run_tile, run_tile}, &tile, nullptr, nullptr, &state};
  has_tile_failed = kbrt::guarded([&] { run_grid(one_thread); }) != KB_OK;
}

void KB_CALL kb_check_stack(int64_t bytes, const char* file, int32_t line) {
  kbrt::cpu::BlockRunner* runner = kbrt::cpu::BlockRunner::current();
  if (runner && !runner->has_stack_for(bytes))
    runner->trap("the stack has no room for this function; make its locals smaller, or its recursion less deep", file,
                 line);
}

int64_t KB_CALL kb_check_wait(int64_t since, const char* file, int32_t line) {
  using namespace kbrt::cpu;
  const Clock::duration now = Clock::now().time_since_epoch();
  BlockRunner* runner = BlockRunner::current();
  if (runner && since != 0 && now - Clock::duration(since) > kLongestWait)
    runner->trap("this loop waits for a thread that the CPU can run only after it; use another launch, or a GPU", file,
                 line);
  std::this_thread::yield();
  return since != 0 ? since : now.count();
}
