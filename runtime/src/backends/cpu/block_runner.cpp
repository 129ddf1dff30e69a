#include "backends/cpu/block_runner.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/settings.h"

#ifdef _MSC_VER
#include <intrin.h>
#define KB_NOINLINE __declspec(noinline)
#else
#define KB_NOINLINE [[gnu::noinline]]
#endif

namespace kbrt::cpu {
namespace {

// A launch starts on the first stack, and only threads that wait on fibers get others. Those have room for the 512 KiB
// of local memory that a GPU's thread may have. Only the pages that are touched cost anything.
constexpr std::size_t kFirstStackBytes = std::size_t{8} << 20;
constexpr std::size_t kOtherStackBytes = std::size_t{644} << 10;
// For the frames that are too small to be checked, and for the C library.
constexpr std::size_t kStackMargin = std::size_t{96} << 10;

thread_local BlockRunner* current_runner = nullptr;

// The address of a local may not be on the stack, under a sanitizer.
KB_NOINLINE std::uintptr_t stack_position() {
#ifdef _MSC_VER
  return reinterpret_cast<std::uintptr_t>(_AddressOfReturnAddress());
#else
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#endif
}

template <class Visit>
void each_lane(std::uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

// The lanes of `warp` whose threads are below `end`.
std::uint32_t lanes_below(std::uint32_t warp, std::uint32_t end) {
  const std::uint32_t count = std::clamp(end, warp * 32, warp * 32 + 32) - warp * 32;
  return count == 32 ? ~0U : (1U << count) - 1;
}

}  // namespace

BlockRunner::ThreadStack::ThreadStack(BlockRunner& block_runner, unsigned position)
    : bytes(position == 0 ? kFirstStackBytes : kOtherStackBytes),
      fiber([](void* self) { static_cast<BlockRunner*>(self)->serve(); }, &block_runner, bytes, position) {}

BlockRunner* BlockRunner::current() { return current_runner; }

bool BlockRunner::has_stack_for(std::int64_t bytes) const {
  return running_->top - stack_position() + static_cast<std::size_t>(bytes) + kStackMargin <= running_->bytes;
}

std::int64_t BlockRunner::run(BlockQueue& queue, int seat) {
  Shares::Taker taker(queue.batches, seat);
  taker_ = &taker;
  queue_ = &queue;
  grid = &queue.grid;
  entry_ = grid->entries[settings().isa];
  threads_ = grid->config.block[0] * grid->config.block[1] * grid->config.block[2];
  block_ = batch_end_ = taken_ = 0;
  index[0] = end = 0;
  if (!next_block()) return 0;
  stacks_.reserve(kMostThreads);
  idle_.reserve(kMostThreads);

  // The pool's threads stay fibers, because Windows allocates each time that it makes a thread one.
  static thread_local const Fiber* lasting = nullptr;
  if (seat != 0 && !lasting) lasting = new Fiber;
  Fiber home;
  home_ = &home;
  indices_.describe(grid->config, *this);
  // The large stack is the one that idle_stack gives first.
  if (!idle_.empty() && idle_.back() != stacks_.front().get())
    std::swap(idle_.back(), *std::ranges::find(idle_, stacks_.front().get()));
  running_ = &idle_stack();
  BlockRunner* outer = std::exchange(current_runner, this);
  home.switch_to(running_->fiber);
  current_runner = outer;
  if (!failure_) return taken_;

  queue.batches.drop_the_rest();
  const auto place = [](const Site& site) { return std::string(site.file) + ":" + std::to_string(site.line); };
  const auto& [site, other] = failed_at_;
  std::string message = (site.file ? place(site) + ": " : "") + failure_ + (other.file ? place(other) : "");
  // A tile of an index kernel has no name, and no block that its user knows of.
  if (grid->name) {
    message += ", in block (" + std::to_string(index[0]) + ", " + std::to_string(index[1]) + ", " +
               std::to_string(index[2]) + ") of kernel '" + grid->name + "'";
  }
  throw Error(KB_ERROR_DEVICE, message);
}

bool BlockRunner::next_block() {
  const auto& size = grid->config.grid;
  started_ = 0;
  if (++index[0] < end) return true;
  if (block_ >= batch_end_) {
    if (queue_->cancellation && *queue_->cancellation) return false;
    const std::optional<std::int64_t> batch = taker_->take();
    if (!batch) return false;
    block_ = *batch * queue_->batch;
    batch_end_ = std::min(block_ + queue_->batch, queue_->count);
    taken_ += batch_end_ - block_;
  }
  index[0] = static_cast<std::uint32_t>(block_ % size[0]);
  index[1] = static_cast<std::uint32_t>(block_ / size[0] % size[1]);
  index[2] = static_cast<std::uint32_t>(block_ / size[0] / size[1]);
  const std::int64_t stretch = std::min<std::int64_t>(batch_end_ - block_, size[0] - index[0]);
  end = index[0] + static_cast<std::uint32_t>(stretch);
  block_ += stretch;
  return true;
}

// What each fiber does. One that is idle resumes at the top of the loop.
void BlockRunner::serve() {
  ThreadStack& self = *running_;
  self.top = stack_position();
  for (;;) {
    self.thread = kNobody;
    entry_(this, started_);
    if (self.thread != kNobody) {
      retire(self.thread, self.thread + 1);
    } else if (started_ > 0) {
      retire(std::exchange(started_, threads_), threads_);
    }

    if (started_ == 0 || live_ == 0) {
      if (next_block()) continue;
      idle_.push_back(&self);
      self.fiber.switch_to(*home_);
    } else if (ready_begin_ != ready_end_ || started_ == threads_) {
      idle_.push_back(&self);
      yield();
    }
  }
}

// A thread waits for the first time, so those that the loop ran before it have returned.
void BlockRunner::adopt(std::uint32_t thread) {
  if (started_ == 0) {
    live_ = threads_;
    for (std::uint32_t warp = 0; warp * 32 < threads_; ++warp) warps_[warp] = {lanes_below(warp, threads_), 0};
  }
  running_->thread = thread;
  stack_of_[thread] = running_;
  const std::uint32_t first = std::exchange(started_, thread + 1);
  if (first < thread) retire(first, thread);
}

// As on a GPU, nobody waits for a thread that has returned.
void BlockRunner::retire(std::uint32_t first, std::uint32_t end) {
  live_ -= end - first;
  for (std::uint32_t warp = first / 32; warp * 32 < end; ++warp) {
    warps_[warp].live &= ~(lanes_below(warp, end) & ~lanes_below(warp, first));
    each_lane(warps_[warp].waiting, [&](std::uint32_t lane) {
      if ((warps_[warp].waiting >> lane & 1) != 0) try_exchange(warp, lane);
    });
  }
  if (arrived_ > 0 && arrived_ == live_) open_barrier();
}

void BlockRunner::open_barrier() {
  for (std::uint32_t k = 0; k < arrived_; ++k) ready_[(ready_end_ + k) % kMostThreads] = arrivals_[k];
  ready_end_ += arrived_;
  last_votes_ = std::exchange(votes_, 0);
  arrived_ = 0;
  barrier_ = {};
}

std::uint32_t BlockRunner::barrier(std::uint32_t thread, std::uint32_t vote, const char* file, int line) {
  // While others are ready, this thread is neither new nor the last to arrive.
  if (ready_end_ - ready_begin_ <= kAhead || line != barrier_.line || file != barrier_.file) {
    return any_barrier(thread, vote, file, line);
  }
  // Nearly every arrival is this one, which saves no registers but those of the switch.
  prefetch();
  ThreadStack& next = *ready_[ready_begin_++ % kMostThreads];
  votes_ += vote;
  arrivals_[arrived_++] = running_;
  return std::exchange(running_, &next)->fiber.switch_to(next.fiber, last_votes_);
}

KB_NOINLINE std::uint32_t BlockRunner::any_barrier(std::uint32_t thread, std::uint32_t vote, const char* file,
                                                   int line) {
  if (thread >= started_) adopt(thread);
  if (arrived_ == 0) {
    barrier_ = {file, line};
  } else if (line != barrier_.line || (file != barrier_.file && std::strcmp(file, barrier_.file) != 0)) {
    fail({file, line}, "the barrier is divergent: other threads wait at ", barrier_);
  }
  votes_ += vote;
  arrivals_[arrived_++] = running_;
  if (arrived_ == live_) open_barrier();
  yield();
  return last_votes_;
}

std::uint64_t BlockRunner::warp(std::uint32_t thread, const kb_warp_request& request) {
  if (thread >= started_) adopt(thread);
  if ((request.mask >> thread % 32 & 1) == 0) {
    fail({request.file, request.line}, "a thread is not in the mask of its own warp operation");
  }
  requests_[thread] = &request;
  warps_[thread / 32].waiting |= 1U << thread % 32;
  try_exchange(thread / 32, thread % 32);
  yield();
  return answers_[thread];
}

// Answers the operation that `lane` waits in, if all of its lanes have come.
void BlockRunner::try_exchange(std::uint32_t warp, std::uint32_t lane) {
  const kb_warp_request* const* requests = &requests_[std::size_t{warp} * 32];
  const kb_warp_request& asked = *requests[lane];
  const std::uint32_t lanes = asked.mask & warps_[warp].live;
  if ((lanes & ~warps_[warp].waiting) != 0) return;
  bool alike = true;
  std::uint32_t ballot = 0;
  each_lane(lanes, [&](std::uint32_t k) {
    alike &= (requests[k]->mask & warps_[warp].live) == lanes && requests[k]->operation == asked.operation;
    ballot |= requests[k]->value != 0 ? 1U << k : 0;
  });
  if (!alike) return;  // Some are still in an operation with other lanes.

  each_lane(lanes, [&](std::uint32_t k) {
    std::uint64_t answer = ballot;
    if (asked.operation == KB_WARP_SHUFFLE) {
      const std::uint32_t source = requests[k]->source % 32;
      answer = (lanes >> source & 1) != 0 ? requests[source]->value : 0;
    } else if (asked.operation == KB_WARP_MATCH) {
      answer = std::uint64_t{lanes} << 32;
      each_lane(lanes, [&](std::uint32_t j) { answer |= requests[j]->value == requests[k]->value ? 1U << j : 0; });
    }
    answers_[warp * 32 + k] = answer;
    make_ready(warp * 32 + k);
  });
  warps_[warp].waiting &= ~lanes;
}

// Goes on with a thread that is ready, or else with those that have not started.
void BlockRunner::yield() {
  prefetch();
  if (ready_begin_ != ready_end_) return switch_to(*ready_[ready_begin_++ % kMostThreads]);
  if (started_ == threads_) fail_deadlocked();
  ThreadStack* stack = nullptr;
  try {
    stack = &idle_stack();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a fiber must not be left inside a handler.
  }
  if (!stack) fail({}, "there is no memory for the stacks of the threads");
  switch_to(*stack);
}

BlockRunner::ThreadStack& BlockRunner::idle_stack() {
  if (idle_.empty())
    return *stacks_.emplace_back(std::make_unique<ThreadStack>(*this, static_cast<unsigned>(stacks_.size())));
  ThreadStack* stack = idle_.back();
  idle_.pop_back();
  if (idle_.size() > 1) idle_[idle_.size() - 2]->fiber.prefetch();
  return *stack;
}

void BlockRunner::switch_to(ThreadStack& stack) {
  if (&stack != running_) std::exchange(running_, &stack)->fiber.switch_to(stack.fiber, last_votes_);
}

void BlockRunner::fail(Site site, const char* why, Site other) {
  failure_ = why;
  failed_at_ = {site, other};
  running_->fiber.switch_to(*home_);
  std::abort();  // The block runner is destroyed, so nothing switches back.
}

void BlockRunner::fail_deadlocked() {
  const auto* stuck = &*std::ranges::find_if(warps_, [](const Warp& warp) { return warp.waiting != 0; });
  const kb_warp_request& request = *requests_[(stuck - warps_.data()) * 32 + std::countr_zero(stuck->waiting)];
  if (arrived_ > 0) {
    fail({request.file, request.line}, "the warp operation is divergent: other threads wait at ", barrier_);
  }
  fail({request.file, request.line}, "the warp operation is divergent: other lanes of its mask wait in another");
}

}  // namespace kbrt::cpu

uint32_t KB_CALL kb_block_barrier(kb_block* block, uint32_t thread, uint32_t vote, const char* file, int32_t line) {
  return static_cast<kbrt::cpu::BlockRunner*>(block)->barrier(thread, vote, file, line);
}

uint64_t KB_CALL kb_block_warp(kb_block* block, uint32_t thread, const kb_warp_request* request) {
  return static_cast<kbrt::cpu::BlockRunner*>(block)->warp(thread, *request);
}

void KB_CALL kb_block_fail(kb_block* block, const char* why, const char* file, int32_t line) {
  static_cast<kbrt::cpu::BlockRunner*>(block)->trap(why, file, line);
}
