// The rules of every launch: which configurations a device takes, which block covers a range of indices, and how a
// kernel opts in to much shared memory. The runtime follows them, and so does host code, which launches for itself.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/config.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>

namespace kb::inline KB_BACKEND::detail {

// What one device allows one kernel. The defaults are what no device exceeds.
struct launch_limits {
  const char* device = "any device";
  std::uint32_t threads = 1024;
  std::uint32_t shared_bytes = UINT32_MAX;
};

using refusal = char[400];

// Returns whether the configuration is beyond the limits, and if so says why. An empty grid is allowed.
inline bool refuses(const launch_limits& limits, const kb_launch_config& config, refusal& why) {
  const auto& [grid, block, shared_bytes] = config;
  const std::uint32_t threads = block[0] * block[1] * block[2];
  if (block[0] - 1 >= 1024 || block[1] - 1 >= 1024 || block[2] - 1 >= 64 || threads > 1024) {
    std::snprintf(why, sizeof why, "the block is (%u, %u, %u), but must have 1 to 1024 threads, and at most 64 along z",
                  block[0], block[1], block[2]);
  } else if (grid[0] > 0x7FFFFFFF || grid[1] > 65535 || grid[2] > 65535) {
    std::snprintf(why, sizeof why, "the grid is (%u, %u, %u), but can be at most (2147483647, 65535, 65535)", grid[0],
                  grid[1], grid[2]);
  } else if (threads > limits.threads) {
    std::snprintf(why, sizeof why, "%u threads a block are more than its limit of %u on %s", threads, limits.threads,
                  limits.device);
  } else if (shared_bytes > limits.shared_bytes) {
    std::snprintf(why, sizeof why, "%u bytes of dynamic shared memory are more than its limit of %u on %s",
                  shared_bytes, limits.shared_bytes, limits.device);
  } else {
    return false;
  }
  return true;
}

// CUDA refuses over 48 KB of shared memory until a kernel opts in, which takes several calls. So only a launch that has
// been refused opts in, to all that the device allows, and is then tried again. `start` launches and returns CUDA's
// error. `kernel` stands for the function in the driver's API or in the toolkit's.
template <class Kernel, class Start>
auto start_with_opt_in(const Kernel& kernel, const kb_launch_config& config, const Start& start) {
  const auto error = start();
  if (!kernel.may_be_refusal(error)) return error;
  const launch_limits limits = kernel.limits();
  refusal why;
  if (refuses(limits, config, why)) kernel.refuse(why);
  kernel.allow_shared_bytes(static_cast<int>(limits.shared_bytes));
  return start();
}

// The most threads in a block that runs indices.
constexpr int index_block_threads = 256;

// Returns the least n for which 2^n >= value, which must be positive.
constexpr int log2_above(std::int64_t value) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value - 1)));
}

// A block's extents as exponents of two, because divisions would be a visible part of a queued call.
struct block_shape {
  int planes;
  int rows;
  int columns;
};

// Chooses a block of at most 2^`threads` threads for a range. Threads that read their neighbours' elements share more
// of them in a tile than in a row.
constexpr block_shape block_for(std::int64_t planes, std::int64_t rows, std::int64_t columns, bool reads_neighbours,
                                int threads = log2_above(index_block_threads)) {
  constexpr int warp = 5;
  constexpr int deepest = 6;
  const int widest =
      reads_neighbours ? std::max(std::min(threads, warp), threads - log2_above(planes * rows)) : threads;
  const int across = std::min(widest, log2_above(columns));
  const int down = std::min(threads - across, log2_above(rows));
  return {std::min(std::min(threads - across - down, log2_above(planes)), deepest), down, across};
}

}  // namespace kb::inline KB_BACKEND::detail
