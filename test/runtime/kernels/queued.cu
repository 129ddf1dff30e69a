// Calls that show what a setter makes wait, and whom a failure reaches.
#include <kernelbind/kernel.h>

__constant__ int level;

// Returns false if the flag is still not set after `patience` looks.
__device__ bool flag_arrives(int* flag, int64_t patience) {
  while (patience > 0 && atomicAdd(flag, 0) == 0) --patience;
  return patience > 0;
}

KB_KERNEL void count_up(kb::index<1> i, kb::view<int> data) { data[i] += 1; }

KB_KERNEL void read_level(kb::index<1> i, kb::view<int> result) { result[i] = level; }

KB_KERNEL void write_one_after_flag(kb::index<1> i, kb::view<int> flag, kb::view<int> result, int64_t patience) {
  result[i] = flag_arrives(&flag[0], patience) ? 1 : -1;
}

KB_KERNEL void read_level_after_flag(kb::index<1> i, kb::view<int> flag, kb::view<int> result, int64_t patience) {
  result[i] = flag_arrives(&flag[0], patience) ? level : -1;
}

// Fails on the CPU, with a message that names the block.
__global__ void diverge_in_block(const int* input, int* output, int block) {
  if (blockIdx.x != unsigned(block)) return;
  if (threadIdx.x % 2 == 0) {
    __syncthreads();
    output[threadIdx.x] = input[threadIdx.x];
  } else {
    output[threadIdx.x] = 0;
    __syncthreads();
  }
}
