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

// Each block looks at the flag for a while, and then waits for the block before it.
__global__ void finish_in_order(int* flag, int* done, int64_t patience) {
  flag_arrives(flag, patience);
  while (blockIdx.x > 0 && atomicAdd(&done[blockIdx.x - 1], 0) == 0) {
  }
  atomicExch(&done[blockIdx.x], 1);
}

KB_KERNEL void add_up(kb::index<1> i, kb::view<const int> data, kb::sum<int>& sum) { sum += data[i]; }

KB_EXPORT void subtract_sum(kb::view<int> data) {
  const kb::buffer<int> sum(1);
  kb::launch<add_up>(data, sum);
  kb::parallel_for(data.shape(), [=](kb::index<1> i) { data[i] -= sum[0]; });
}

// Its temporary must be zero in every call. With `peeks`, it waits after it has queued work.
KB_EXPORT void add_one_and_peek(kb::view<int> data, bool peeks) {
  const kb::buffer<int> ones(data.size());
  kb::launch<count_up>(ones);
  kb::parallel_for(data.shape(), [=](kb::index<1> i) { data[i] += ones[i]; });
  if (peeks) kb::read(data, 0);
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
