// One export of each kind that shares memory between the CPU's threads.
#include <kernelbind/kernel.h>

KB_KERNEL void add(kb::index<1> i, kb::view<int> x, int step) { x[i] += step; }

__constant__ int level;

KB_KERNEL void read_level(kb::index<1> i, kb::view<int> x) { x[i] = level; }

KB_KERNEL void total(kb::index<1> i, kb::view<const int> x, kb::sum<int64_t>& sum) { sum += x[i]; }

__global__ void add_blocks(const int* x, int n, int* sum) {
  __shared__ int warps[2];
  const int i = static_cast<int>(blockIdx.x * 64 + threadIdx.x);
  int value = i < n ? x[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(sum, warps[0] + warps[1]);
}

__global__ void diverge(int* x) {
  if (threadIdx.x == 0) {
    __syncthreads();
    x[0] = 1;
  } else {
    __syncthreads();
  }
}

KB_EXPORT int total_by_blocks(kb::view<const int> x) {
  kb::buffer<int> sum(1);
  add_blocks<<<kb::blocks(x.size(), 64), 64>>>(x.data(), static_cast<int>(x.size()), sum.data());
  return kb::read(sum, 0);
}
