// Runs thread blocks on one OS thread. A block's threads are a plain loop until one has to wait. That thread keeps the
// loop's fiber, and the loop goes on in a new one. Kernels that run as lanes need no more than the first fiber.
#pragma once

#include <kernelbind/abi.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "backends/cpu/fiber.h"
#include "backends/cpu/shares.h"
#include "backends/cpu/thread_indices.h"

namespace kbrt::cpu {

// A grid's blocks, in batches. Some seat always has the earliest that is not done, so a block may spin on its result.
struct BlockQueue {
  const kb_grid& grid;
  std::int64_t count;
  std::int64_t batch;
  Shares batches;
  const std::atomic<bool>* cancellation;  // Once it is set, no more batches start. May be null.
};

class BlockRunner : public kb_block {
 public:
  // Takes blocks until none is left, and returns how many. Throws if a block's threads cannot all go on.
  std::int64_t run(BlockQueue& queue, int seat);

  std::uint32_t barrier(std::uint32_t thread, std::uint32_t vote, const char* file, int line);
  std::uint64_t warp(std::uint32_t thread, const kb_warp_request& request);
  [[noreturn]] void trap(const char* why, const char* file, int line) { fail({file, line}, why); }

  // The runner that this OS thread is in, or null.
  static BlockRunner* current();
  // Whether the running thread's stack has room for this many more bytes, and for the runtime's own calls after that.
  bool has_stack_for(std::int64_t bytes) const;

 private:
  static constexpr std::uint32_t kMostThreads = 1024;
  static constexpr std::uint32_t kAhead = 2;
  static constexpr std::uint32_t kNobody = ~0U;

  struct ThreadStack {
    ThreadStack(BlockRunner& block_runner, unsigned position);

    std::size_t bytes;
    Fiber fiber;
    std::uintptr_t top = 0;
    std::uint32_t thread = kNobody;  // The thread that has waited on this stack.
  };

  struct Site {
    const char* file;
    int line;
  };

  struct Warp {
    std::uint32_t live;     // The lanes that have not returned.
    std::uint32_t waiting;  // Those in a warp operation.
  };

  [[noreturn]] void serve();
  bool next_block();
  std::uint32_t any_barrier(std::uint32_t thread, std::uint32_t vote, const char* file, int line);
  void adopt(std::uint32_t thread);
  void retire(std::uint32_t first, std::uint32_t end);
  void open_barrier();
  void try_exchange(std::uint32_t warp, std::uint32_t lane);
  void make_ready(std::uint32_t thread) { ready_[ready_end_++ % kMostThreads] = stack_of_[thread]; }
  // A block's stacks outgrow the first-level cache and its TLB, and one turn is too short to hide a miss.
  void prefetch() const {
    if (ready_end_ - ready_begin_ > kAhead) ready_[(ready_begin_ + kAhead) % kMostThreads]->fiber.prefetch();
  }
  void yield();
  ThreadStack& idle_stack();
  void switch_to(ThreadStack& stack);
  [[noreturn]] void fail(Site site, const char* why, Site other = {});
  [[noreturn]] void fail_deadlocked();

  ThreadIndices indices_;
  const BlockQueue* queue_ = nullptr;
  Shares::Taker* taker_ = nullptr;
  kb_threads_entry entry_ = nullptr;
  std::int64_t block_ = 0;  // The first block of the batch that has not been given out.
  std::int64_t batch_end_ = 0;
  std::int64_t taken_ = 0;

  std::uint32_t threads_ = 0;
  std::uint32_t started_ = 0;  // Each thread below this has returned, or has a stack. 0 until one waits.
  std::uint32_t live_ = 0;

  std::uint32_t arrived_ = 0;
  std::uint32_t votes_ = 0;
  std::uint32_t last_votes_ = 0;
  Site barrier_{};  // Where the threads wait. Empty until one arrives.
  std::array<ThreadStack*, kMostThreads> arrivals_{};

  std::array<Warp, kMostThreads / 32> warps_{};
  std::array<const kb_warp_request*, kMostThreads> requests_{};
  std::array<std::uint64_t, kMostThreads> answers_{};

  Fiber* home_ = nullptr;
  ThreadStack* running_ = nullptr;
  std::uint32_t ready_begin_ = 0;
  std::uint32_t ready_end_ = 0;
  std::array<ThreadStack*, kMostThreads> ready_{};
  std::array<ThreadStack*, kMostThreads> stack_of_{};
  std::vector<std::unique_ptr<ThreadStack>> stacks_;
  std::vector<ThreadStack*> idle_;

  const char* failure_ = nullptr;
  std::array<Site, 2> failed_at_{};
};

}  // namespace kbrt::cpu
