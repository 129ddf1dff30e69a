// Cuts a row into stretches, which the threads take one at a time.
#pragma once

#include <algorithm>
#include <atomic>

#include "memory/region.h"
#include "support/cancellation.h"
#include "support/settings.h"
#include "support/team.h"

namespace kbrt::cpu::algorithms {

// One pass over fewer elements than this is not worth another thread.
constexpr std::int64_t kShortestStretch = 64 << 10;

// Calls `visit` for each number below `count`, on up to `threads` threads.
template <class Visit>
void share_out(std::int64_t count, std::int64_t threads, const Visit& visit) {
  std::atomic<std::int64_t> next = 0;
  const auto work = [&](int /*seat*/) {
    for (std::int64_t item = next++; item < count; item = next++) visit(item);
  };
  stop_if_cancelled();
  Team::run(std::min(count, threads), std::cref(work));
}

class Stretches {
 public:
  // All but the last have `length` elements.
  Stretches(std::int64_t elements, std::int64_t length) : elements_(elements), length_(length) {}

  // A few for each thread, so that one which starts late holds nobody up.
  static Stretches for_threads(std::int64_t elements, std::int64_t threads = settings().threads) {
    const std::int64_t most = threads == 1 ? 1 : 4 * threads;
    const std::int64_t count = std::clamp<std::int64_t>(elements / kShortestStretch, 1, most);
    return {elements, std::max<std::int64_t>(divide_up(elements, count), 1)};
  }

  std::int64_t count() const { return divide_up(elements_, length_); }

  // `visit` gets a stretch's number, its start and its end.
  template <class Visit>
  void each(const Visit& visit, std::int64_t threads = settings().threads) const {
    share_out(count(), threads, [&](std::int64_t k) { visit(k, k * length_, std::min(elements_, (k + 1) * length_)); });
  }

 private:
  std::int64_t elements_;
  std::int64_t length_;
};

}  // namespace kbrt::cpu::algorithms
