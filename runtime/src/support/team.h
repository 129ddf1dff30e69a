// The thread pool. A call borrows idle workers for a while, and works alongside them.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

namespace kbrt {

class Worker;

// Less work than this is done sooner alone than by waking another thread.
constexpr float kWorthAThreadNanoseconds = 10'000;

// Tells the core that this thread is spinning.
void relax();

// The threads that work on one job. Each has a number, its *seat*, and the caller has seat 0. Any other seat may stay
// empty, so `work` must share out its items itself. What cancels the caller's work cancels the workers' too.
class Team {
 public:
  using Work = std::function<void(int seat)>;

  // Has at most `seats` seats, and no more than the process has cores.
  Team(std::int64_t seats, Work work);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { dismiss(); }

  int seats() const { return seats_; }

  // Starts `work` on the workers that are idle now. May be repeated, to pick up those that other calls let go.
  void recruit();
  // Waits for the workers that have started, and throws what the first of them threw.
  void finish();

  // Recruits, does seat 0's share, and finishes.
  static void run(std::int64_t seats, const Work& work);

  // While one exists, idle workers spin for milliseconds before they sleep, because more work is known to follow.
  struct StayAwake {
    StayAwake();
    StayAwake(const StayAwake&) = delete;
    StayAwake& operator=(const StayAwake&) = delete;
    ~StayAwake();
  };

 private:
  void dismiss() noexcept;

  int seats_;
  Work work_;
  std::vector<Worker*> crew_;
  std::exception_ptr failure_;
};

}  // namespace kbrt
