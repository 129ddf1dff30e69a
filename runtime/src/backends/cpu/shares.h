// Shares numbered items among a team. Each seat starts on its own stretch, which is in its cache from the last call,
// and then helps the others. Seat 0 always takes the lowest item that is left.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace kbrt::cpu {

class Shares {
 public:
  Shares(std::int64_t first, std::int64_t end, int seats) : shares_(seats) {
    for (int seat = 0; seat < seats; ++seat) {
      shares_[seat].next = first + (end - first) * seat / seats;
      shares_[seat].end = first + (end - first) * (seat + 1) / seats;
    }
  }

  void drop_the_rest() {
    for (Share& share : shares_) share.next = share.end;
  }

  class Taker {
   public:
    Taker(Shares& shares, int seat) : all_(shares), at_(seat % shares.shares_.size()), left_(shares.shares_.size()) {}

    std::optional<std::int64_t> take() {
      for (; left_ > 0; --left_, at_ = (at_ + 1) % all_.shares_.size()) {
        Share& share = all_.shares_[at_];
        if (share.next.load(std::memory_order_relaxed) >= share.end) continue;
        const std::int64_t item = share.next.fetch_add(1, std::memory_order_relaxed);
        if (item < share.end) return item;
      }
      return std::nullopt;
    }

   private:
    Shares& all_;
    std::size_t at_;
    std::size_t left_;
  };

 private:
  struct alignas(64) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
  };
  std::vector<Share> shares_;
};

}  // namespace kbrt::cpu
