#include "support/team.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

#include "support/cancellation.h"
#include "support/process.h"
#include "support/settings.h"

namespace kbrt {
namespace {

std::atomic<int> reasons_to_stay_awake = 0;

Team::Work under_callers_cancellation(Team::Work work) {
  const std::atomic<bool>* flag = CancellationScope::flag();
  if (!flag) return work;
  return [flag, work = std::move(work)](int seat) {
    const CancellationScope scope(flag);
    work(seat);
  };
}

}  // namespace

void relax() {
#if defined(__SSE2__) || defined(_M_X64)
  _mm_pause();
#endif
}

// A thread with a mailbox. Only the team that reserved it moves it out of `reserved` and `done`.
class alignas(64) Worker {
 public:
  enum State { idle, reserved, offered, running, done };

  bool reserve() {
    if (state_.load(std::memory_order_relaxed) != idle || !change(idle, reserved)) return false;
    if (started_) return true;
    try {
      std::thread([this] { serve(); }).detach();  // Never joined, so that exit does not wait.
      started_ = true;
    } catch (const std::system_error&) {
      state_ = idle;
    }
    return started_;
  }

  // Waking a sleeper takes microseconds, so each worker passes the wake-up on to two more.
  void offer(const Team::Work& work, int seat, const std::array<Worker*, 2>& followers) {
    work_ = &work;
    seat_ = seat;
    followers_ = followers;
    // A release store does not wait for the worker's cache line, so the misses of a whole crew's offers overlap.
    state_.store(offered, std::memory_order_release);
  }

  void wake() {
    // A plain load could overtake the offer's store, and miss a worker that is just going to sleep.
    if (sleepers_.fetch_add(0) == 0) return;
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  // Withdraws the offer, or waits until the work is done.
  std::exception_ptr release() {
    // The load comes first, because even an exchange that fails takes the cache line from the worker.
    if (state_ == offered && change(offered, idle)) return nullptr;
    await(done);
    std::exception_ptr failure = std::exchange(failure_, nullptr);
    state_.store(idle, std::memory_order_release);
    return failure;
  }

 private:
  bool change(State from, State to) { return state_.compare_exchange_strong(from, to); }

  // Spins long enough to bridge back-to-back calls, then sleeps.
  void await(State wanted) {
    const auto start = std::chrono::steady_clock::now();
    for (int spins = 1; state_ != wanted; ++spins) {
      relax();
      if (spins % 64 != 0) continue;
      const bool expects_work = wanted == offered && reasons_to_stay_awake.load(std::memory_order_relaxed) > 0;
      if (std::chrono::steady_clock::now() - start < std::chrono::microseconds(expects_work ? 3000 : 200)) {
        std::this_thread::yield();  // The thread that we wait for may be queued on this core.
        continue;
      }
      std::unique_lock lock(mutex_);
      ++sleepers_;
      changed_.wait(lock, [&] { return state_ == wanted; });
      --sleepers_;
      return;
    }
  }

  [[noreturn]] void serve() {
    name_this_thread();
    for (;;) {
      await(offered);
      if (!change(offered, running)) continue;
      for (Worker* follower : followers_) {
        if (follower) follower->wake();
      }
      try {
        (*work_)(seat_);
      } catch (...) {
        failure_ = std::current_exception();
      }
      state_ = done;
      wake();
    }
  }

  std::atomic<State> state_ = idle;
  std::atomic<int> sleepers_ = 0;
  bool started_ = false;
  const Team::Work* work_ = nullptr;
  int seat_ = 0;
  std::array<Worker*, 2> followers_{};
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

Team::Team(std::int64_t seats, Work work)
    : seats_(static_cast<int>(std::clamp<std::int64_t>(seats, 1, settings().threads))),
      work_(under_callers_cancellation(std::move(work))) {}

Team::StayAwake::StayAwake() { ++reasons_to_stay_awake; }
Team::StayAwake::~StayAwake() { --reasons_to_stay_awake; }

void Team::recruit() {
  const auto wanted = static_cast<std::size_t>(seats_ - 1);
  if (crew_.size() == wanted) return;
  static auto& pool = *new std::vector<Worker>(settings().threads - 1);

  crew_.reserve(wanted);
  const std::size_t first = crew_.size();
  for (Worker& worker : pool) {
    if (crew_.size() < wanted && worker.reserve()) crew_.push_back(&worker);
  }
  const std::size_t count = crew_.size() - first;
  const auto recruited = [&](std::size_t k) { return k < count ? crew_[first + k] : nullptr; };
  // Last to first, so that a follower has its offer before anyone wakes it.
  for (std::size_t k = count; k-- > 0;) {
    crew_[first + k]->offer(work_, static_cast<int>(first + k) + 1, {recruited(2 * k + 2), recruited(2 * k + 3)});
  }
  for (std::size_t k = 0; k < std::min<std::size_t>(count, 2); ++k) crew_[first + k]->wake();
}

void Team::dismiss() noexcept {
  for (Worker* worker : crew_) {
    std::exception_ptr failure = worker->release();
    if (!failure_) failure_ = std::move(failure);
  }
  crew_.clear();
}

void Team::finish() {
  dismiss();
  if (failure_) std::rethrow_exception(failure_);
}

void Team::run(std::int64_t seats, const Work& work) {
  if (seats <= 1) return work(0);
  Team team(seats, std::cref(work));
  team.recruit();
  work(0);
  team.finish();
}

}  // namespace kbrt
