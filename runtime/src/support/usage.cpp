#include "support/usage.h"

#include <array>
#include <atomic>

namespace kbrt {
namespace {

constexpr int kShardBits = 5;

struct alignas(64) Shard {
  std::array<std::atomic<std::int64_t>, 5> counters;  // By Counter.
};

std::array<std::array<Shard, 1 << kShardBits>, kMaxDevices> shards;

// The stack's address tells threads apart sooner than a thread-local variable would.
std::size_t shard_of_thread() {
  const char on_stack = 0;
  const std::uint64_t stack = reinterpret_cast<std::uintptr_t>(&on_stack) >> 18;
  return static_cast<std::size_t>(stack * 0x9E3779B97F4A7C15 >> (64 - kShardBits));
}

}  // namespace

// Memory goes up and down, so a sum over shards could be a figure that never held.
void count(int device, Counter counter, std::int64_t change) noexcept {
  Shard& shard = shards[device][counter == Counter::bytes_in_use ? 0 : shard_of_thread()];
  shard.counters[static_cast<std::size_t>(counter)].fetch_add(change, std::memory_order_relaxed);
}

kb_usage usage_of(int device) {
  const auto total = [&](Counter counter) {
    std::int64_t sum = 0;
    for (const Shard& shard : shards[device]) sum += shard.counters[static_cast<std::size_t>(counter)];
    return sum;
  };
  return {total(Counter::calls), total(Counter::bytes_to_device), total(Counter::bytes_to_host),
          total(Counter::bytes_on_device), total(Counter::bytes_in_use)};
}

}  // namespace kbrt
