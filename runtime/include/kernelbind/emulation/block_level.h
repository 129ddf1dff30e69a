// CUDA's thread blocks on the CPU. An OS thread runs one block at a time, so what a block shares is thread_local.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/config.h>
#include <kernelbind/detail/lanes.h>
#include <kernelbind/emulation/vectors.h>

#if KB_LANES
#include <kernelbind/emulation/lock_step.h>
#endif

#include <cstring>

// KB_BLOCK_LEVEL marks what needs a thread block, and so cannot be used in an index kernel. KB_WAITS marks the
// functions among those that make threads wait for each other.
#define KB_BLOCK_LEVEL KB_ANNOTATE("kb::block_level") KB_DEVICE_ONLY
#define KB_WAITS KB_BLOCK_LEVEL KB_ANNOTATE("kb::waits")
// Two last parameters that receive the caller's file and line, for the message when threads wait at different places.
#define KB_CALL_SITE const char *file = __builtin_FILE(), int line = __builtin_LINE()

// The built-in variables are static, so that the compiler sees that no pointer can change them and keeps them in
// registers. Each source thus has its own copy, and functions that use them must be static or always inlined.
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local uint3 threadIdx;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local uint3 blockIdx;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local dim3 blockDim;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local dim3 gridDim;
KB_BLOCK_LEVEL inline constexpr int warpSize = 32;

namespace kb::inline KB_BACKEND::detail::emulation {

#if KB_LANES
// In lanes, the thread function sets this, and the passes then know a warp's ranks to be consecutive.
[[maybe_unused]] static thread_local unsigned own_rank;
#else
[[maybe_unused]] static thread_local kb_block* current_block;
#endif
// Whether the running thread has waited. If so, the block's later threads were started in the meantime, and the loop
// that started this one must stop after it.
[[maybe_unused]] static thread_local bool has_waited;

[[maybe_unused]] static inline unsigned rank_from_index() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

[[maybe_unused]] static inline unsigned thread_rank() {
#if KB_LANES
  if (kb_lanes_on()) return own_rank;
#endif
  return rank_from_index();
}

// Calls `wait`, during which the block's other threads run on this OS thread, and then restores this thread's
// threadIdx.
template <class Wait>
static inline auto suspend(Wait wait) {
  const uint3 self = threadIdx;
  const auto answer = wait(current_block, thread_rank());
  threadIdx = self;
  has_waited = true;
  return answer;
}

[[maybe_unused]] static inline int barrier(bool vote, const char* file, int line) {
#if KB_LANES
  if (kb_lanes_on()) return static_cast<int>(barrier_in_lanes(vote, {file, line}));
#endif
  return static_cast<int>(
      suspend([=](kb_block* block, unsigned thread) { return kb_block_barrier(block, thread, vote, file, line); }));
}

// The block's dynamic shared memory. The tool makes each `extern __shared__` array a reference to this.
struct dynamic_shared {
  template <class Array>
  operator Array&() const {
    return *reinterpret_cast<Array*>(bytes());
  }

#if KB_CHECKS
  // The bytes just past those that the launch asked for are filled before its blocks run, and compared afterwards.
  static void set_guard(const kb_block& block) {
    if (used_) std::memset(used_ + block.grid->config.shared_bytes, 0xa5, guard_bytes);
  }

  static void check_guard(kb_block& block) {
    const unsigned char* guard = used_ ? used_ + block.grid->config.shared_bytes : nullptr;
    if (guard && (guard[0] != 0xa5 || std::memcmp(guard, guard + 1, guard_bytes - 1) != 0))
      kb_block_fail(&block, "a thread wrote past its dynamic shared memory; launch with more bytes of it", nullptr, 0);
  }
#endif

 private:
  static constexpr unsigned guard_bytes = KB_CHECKS ? 1024 : 0;

  static unsigned char* bytes() {
    alignas(128) static thread_local unsigned char memory[KB_MAX_SHARED_BYTES + guard_bytes];
#if KB_CHECKS
    // The launch's size is not known here, so the first use fills all of the memory with the guard's bytes.
    if (!used_) std::memset(used_ = memory, 0xa5, sizeof memory);
#endif
    return memory;
  }

#if KB_CHECKS
  static inline thread_local unsigned char* used_;  // The memory, once this OS thread has used it.
#endif
};

}  // namespace kb::inline KB_BACKEND::detail::emulation

[[maybe_unused]] KB_WAITS static inline void __syncthreads(KB_CALL_SITE) {
  kb::detail::emulation::barrier(false, file, line);
}
[[maybe_unused]] KB_WAITS static inline int __syncthreads_count(int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::barrier(predicate != 0, file, line);
}
[[maybe_unused]] KB_WAITS static inline int __syncthreads_and(int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::barrier(predicate == 0, file, line) == 0;
}
[[maybe_unused]] KB_WAITS static inline int __syncthreads_or(int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::barrier(predicate != 0, file, line) != 0;
}

#ifdef KB_PARSE
// The tool reads `kernel<<<grid, block>>>(x)` as `$(grid, block), kernel(x)`.
void $(dim3 grid, dim3 block, decltype(sizeof 0) shared_bytes = 0, struct CUstream_st* stream = nullptr);

// These two depend on the hardware's timing, so they have no CPU form, and code that calls them is GPU-only.
KB_BLOCK_LEVEL KB_ANNOTATE("kb::gpu_only") unsigned __activemask();
KB_DEVICE_ONLY KB_ANNOTATE("kb::gpu_only") long long clock64();
#endif
