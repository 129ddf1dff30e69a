#include "backends/cpu/algorithms/scratch.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace kbrt::cpu::algorithms {
namespace {

constexpr std::int64_t kSmallestPooled = 64 << 10;  // malloc keeps smaller blocks itself.
constexpr std::int64_t kMostPooledBytes = 256 << 20;
constexpr std::size_t kMostPooledBlocks = 16;

struct SpareBlock {
  HostBlock block;
  std::int64_t bytes;
};

struct Pool {
  Pool() { blocks.reserve(kMostPooledBlocks); }

  std::mutex mutex;
  std::vector<SpareBlock> blocks;  // The oldest first.
  std::int64_t bytes = 0;
};

Pool& pool() {
  static Pool& shared = *new Pool;
  return shared;
}

}  // namespace

Scratch::Scratch(std::int64_t bytes) : bytes_(bytes) {
  if (bytes >= kSmallestPooled) {
    const std::lock_guard lock(pool().mutex);
    auto& blocks = pool().blocks;
    const auto fit = std::ranges::find_if(
        blocks, [&](const SpareBlock& spare) { return spare.bytes >= bytes && spare.bytes / 2 <= bytes; });
    if (fit != blocks.end()) {
      block_ = std::move(fit->block);
      bytes_ = fit->bytes;
      pool().bytes -= bytes_;
      blocks.erase(fit);
      return;
    }
  }
  if (bytes > 0) block_ = allocate_host(bytes);
}

void Scratch::give_back() noexcept {
  if (bytes_ < kSmallestPooled || bytes_ > kMostPooledBytes) return;
  const std::lock_guard lock(pool().mutex);
  auto& blocks = pool().blocks;
  while (blocks.size() == kMostPooledBlocks || pool().bytes + bytes_ > kMostPooledBytes) {
    pool().bytes -= blocks.front().bytes;
    blocks.erase(blocks.begin());
  }
  blocks.push_back({std::move(block_), bytes_});
  pool().bytes += bytes_;
}

}  // namespace kbrt::cpu::algorithms
