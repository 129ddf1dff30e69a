// CUDA's thread blocks on the CPU. An OS thread runs one block at a time, so what a block shares is thread_local.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/vectors.h>

// What an index kernel cannot use, and those of them that make threads wait for each other.
#define KB_BLOCK_LEVEL KB_ANNOTATE("kb::block_level") KB_DEVICE_ONLY
#define KB_WAITS KB_BLOCK_LEVEL KB_ANNOTATE("kb::waits")
// Two last parameters, for the message about a divergent wait.
#define KB_CALL_SITE const char *file = __builtin_FILE(), int line = __builtin_LINE()

// Static, so that the compiler sees that no pointer can change them, and keeps them in registers.
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local uint3 threadIdx;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local uint3 blockIdx;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local dim3 blockDim;
[[maybe_unused]] KB_BLOCK_LEVEL static thread_local dim3 gridDim;
KB_BLOCK_LEVEL inline constexpr int warpSize = 32;

namespace kb::inline KB_BACKEND::detail::emulation {

[[maybe_unused]] static thread_local kb_block* current_block;
// Whether the running thread has waited. The loop that started it has then moved on without it.
[[maybe_unused]] static thread_local bool has_waited;

[[maybe_unused]] static inline unsigned thread_rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Other threads of the block run inside `wait`.
template <class Wait>
static inline auto suspend(Wait wait) {
  const uint3 self = threadIdx;
  const auto answer = wait(current_block, thread_rank());
  threadIdx = self;
  has_waited = true;
  return answer;
}

[[maybe_unused]] static inline int barrier(bool vote, const char* file, int line) {
  return static_cast<int>(
      suspend([=](kb_block* block, unsigned thread) { return kb_block_barrier(block, thread, vote, file, line); }));
}

// The tool makes each `extern __shared__` array a reference to this.
struct dynamic_shared {
  template <class Array>
  operator Array&() const {
    return *reinterpret_cast<Array*>(bytes());
  }

 private:
  static unsigned char* bytes() {
    alignas(128) static thread_local unsigned char memory[KB_MAX_SHARED_BYTES];
    return memory;
  }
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

// Their answers depend on the hardware's timing.
KB_BLOCK_LEVEL KB_ANNOTATE("kb::gpu_only") unsigned __activemask();
KB_DEVICE_ONLY KB_ANNOTATE("kb::gpu_only") long long clock64();
#endif
