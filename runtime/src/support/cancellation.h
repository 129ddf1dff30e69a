// How work that is running learns that its stream has been cancelled. Long loops ask between their steps.
#pragma once

#include <atomic>
#include <utility>

#include "support/error.h"

namespace kbrt {

inline Error cancellation_error() { return {KB_ERROR_CANCELLED, "the stream has been cancelled"}; }

// While this exists, the flag cancels the thread's work, and that of the teams which the thread forms.
class CancellationScope {
 public:
  // With a null flag it changes nothing.
  explicit CancellationScope(const std::atomic<bool>* flag)
      : is_open_(flag != nullptr), outer_(flag ? std::exchange(flag_, flag) : nullptr) {}
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope() {
    if (is_open_) flag_ = outer_;
  }

  // Null if nothing can cancel this thread's work.
  static const std::atomic<bool>* flag() { return flag_; }

 private:
  static inline thread_local const std::atomic<bool>* flag_ = nullptr;

  bool is_open_;
  const std::atomic<bool>* outer_;
};

inline void stop_if_cancelled() {
  if (const std::atomic<bool>* flag = CancellationScope::flag(); flag && *flag) throw cancellation_error();
}

}  // namespace kbrt
