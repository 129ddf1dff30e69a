// Each C++ AMP source has a flag for each thread, which says that the thread is running one of that source's kernels on
// the CPU. This is the library's list of those flags.
#pragma once

#include <kernelbind/detail/config.h>

namespace kb::inline KB_BACKEND::detail {

// An entry of the list. It reaches its flag through functions, as taking the flag's address would hinder optimising.
class kernel_flag {
 public:
  kernel_flag(bool (*is_set)(), void (*clear)()) noexcept : is_set_(is_set), clear_(clear), next_(first_) {
    first_ = this;
  }

  static bool is_any_set() {
    for (const kernel_flag* flag = first_; flag; flag = flag->next_) {
      if (flag->is_set_()) return true;
    }
    return false;
  }

  // A kernel leaves its flag set on the runtime's threads, so host code that runs on those must call this first.
  static void clear_all() {
    for (const kernel_flag* flag = first_; flag; flag = flag->next_) flag->clear_();
  }

 private:
  static inline const kernel_flag* first_;
  bool (*is_set_)();
  void (*clear_)();
  const kernel_flag* next_;
};

}  // namespace kb::inline KB_BACKEND::detail
