// CUDA's cooperative groups for the CPU and the built-in GPU compiler: blocks, and tiles of up to a warp. Code that
// uses any other needs a GPU and nvcc.
#pragma once

#include <kernelbind/emulation/vocabulary.h>

#include <algorithm>

namespace cooperative_groups {
// The namespace is unnamed because each source has its own threadIdx, so the linker must not merge these functions.
inline namespace {  // NOLINT(misc-anonymous-namespace-in-header)

class thread_group {
 public:
  KB_BLOCK_LEVEL unsigned long long num_threads() const { return threads(); }
  KB_BLOCK_LEVEL unsigned long long size() const { return threads(); }
  KB_BLOCK_LEVEL unsigned long long thread_rank() const { return kb::detail::emulation::thread_rank() % threads(); }
  KB_WAITS void sync(KB_CALL_SITE) const { tile_ == 0 ? __syncthreads(file, line) : __syncwarp(mask(), file, line); }

 protected:
  // `tile` is the count of threads in the group, or 0 for the whole block.
  explicit thread_group(unsigned tile) : tile_(tile) {}

  unsigned threads() const { return tile_ == 0 ? blockDim.x * blockDim.y * blockDim.z : tile_; }
  unsigned first_lane() const { return kb::detail::emulation::thread_rank() % 32 / tile_ * tile_; }
  unsigned mask() const { return ~0U >> (32 - tile_) << first_lane(); }

 private:
  friend thread_group tiled_partition(const thread_group& parent, unsigned threads);

  unsigned tile_;
};

KB_BLOCK_LEVEL inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned threads) {
  return thread_group(std::min(threads, 32U));
}

class thread_block : public thread_group {
 public:
  KB_BLOCK_LEVEL static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  KB_BLOCK_LEVEL static unsigned size() { return num_threads(); }
  KB_BLOCK_LEVEL static unsigned thread_rank() { return kb::detail::emulation::thread_rank(); }
  KB_BLOCK_LEVEL static dim3 group_index() { return blockIdx; }
  KB_BLOCK_LEVEL static dim3 thread_index() { return threadIdx; }
  KB_BLOCK_LEVEL static dim3 dim_threads() { return blockDim; }
  KB_BLOCK_LEVEL static dim3 group_dim() { return blockDim; }
  KB_WAITS static void sync(KB_CALL_SITE) { __syncthreads(file, line); }

 private:
  friend thread_block this_thread_block();

  thread_block() : thread_group(0) {}
};

KB_BLOCK_LEVEL inline thread_block this_thread_block() { return {}; }

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(Size > 0 && Size <= 32 && (Size & (Size - 1)) == 0,
                "cooperative_groups: a tile wider than a warp needs nvcc");
  using kind = kb::detail::emulation::shuffle_kind;

 public:
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other)
      : thread_block_tile(other.meta_group_rank(), other.meta_group_size()) {}

  KB_BLOCK_LEVEL static constexpr unsigned num_threads() { return Size; }
  KB_BLOCK_LEVEL static constexpr unsigned size() { return Size; }
  KB_BLOCK_LEVEL static unsigned thread_rank() { return kb::detail::emulation::thread_rank() % Size; }
  KB_BLOCK_LEVEL unsigned meta_group_rank() const { return position_; }
  KB_BLOCK_LEVEL unsigned meta_group_size() const { return count_; }

  template <class T>
  KB_WAITS T shfl(T value, int rank, KB_CALL_SITE) const {
    return kb::detail::emulation::shuffle(kind::direct, mask(), value, static_cast<unsigned>(rank), Size, file, line);
  }
  template <class T>
  KB_WAITS T shfl_up(T value, unsigned delta, KB_CALL_SITE) const {
    return kb::detail::emulation::shuffle(kind::up, mask(), value, delta, Size, file, line);
  }
  template <class T>
  KB_WAITS T shfl_down(T value, unsigned delta, KB_CALL_SITE) const {
    return kb::detail::emulation::shuffle(kind::down, mask(), value, delta, Size, file, line);
  }
  template <class T>
  KB_WAITS T shfl_xor(T value, unsigned lane_mask, KB_CALL_SITE) const {
    return kb::detail::emulation::shuffle(kind::butterfly, mask(), value, lane_mask, Size, file, line);
  }

  KB_WAITS int any(int predicate, KB_CALL_SITE) const { return __any_sync(mask(), predicate, file, line); }
  KB_WAITS int all(int predicate, KB_CALL_SITE) const { return __all_sync(mask(), predicate, file, line); }
  KB_WAITS unsigned ballot(int predicate, KB_CALL_SITE) const {
    return __ballot_sync(mask(), predicate, file, line) >> first_lane();
  }
  template <class T>
  KB_WAITS unsigned match_any(T value, KB_CALL_SITE) const {
    return __match_any_sync(mask(), value, file, line) >> first_lane();
  }
  template <class T>
  KB_WAITS unsigned match_all(T value, int& all_match, KB_CALL_SITE) const {
    return __match_all_sync(mask(), value, &all_match, file, line) >> first_lane();
  }

 private:
  template <unsigned Threads, class Group>
  friend thread_block_tile<Threads, Group> tiled_partition(const Group& parent);

  thread_block_tile(unsigned position, unsigned count) : thread_group(Size), position_(position), count_(count) {}

  unsigned position_;
  unsigned count_;
};

template <unsigned Threads, class Group>
KB_BLOCK_LEVEL thread_block_tile<Threads, Group> tiled_partition(const Group& parent) {
  return {static_cast<unsigned>(parent.thread_rank() / Threads),
          static_cast<unsigned>((parent.size() + Threads - 1) / Threads)};
}

// The CPU's grid has no sync(), which would need all blocks to run at once.
struct grid_group {
  KB_BLOCK_LEVEL static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  KB_BLOCK_LEVEL static unsigned long long block_rank() {
    return blockIdx.x + 1ULL * gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
  }
  KB_BLOCK_LEVEL static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  KB_BLOCK_LEVEL static unsigned long long size() { return num_threads(); }
  KB_BLOCK_LEVEL static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
};

KB_BLOCK_LEVEL inline grid_group this_grid() { return {}; }

template <class Group>
KB_WAITS void sync(const Group& group, KB_CALL_SITE) {
  group.sync(file, line);
}

}  // namespace
}  // namespace cooperative_groups
