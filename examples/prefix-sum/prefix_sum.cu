#include <kernelbind/kernel.h>

constexpr int threads = 256;

__device__ int scan_warp(int value) {
  for (unsigned step = 1; step < 32; step *= 2) {
    const int before = __shfl_up_sync(0xffffffff, value, step);
    if (threadIdx.x % 32 >= step) value += before;
  }
  return value;
}

// Scans each block's stretch on its own, and notes its total.
__global__ void scan_blocks(int* values, int* totals, unsigned count) {
  __shared__ int warp_totals[threads / 32];
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  int sum = scan_warp(i < count ? values[i] : 0);
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = sum;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) sum += warp_totals[warp];
  if (i < count) values[i] = sum;
  if (threadIdx.x == threads - 1) totals[blockIdx.x] = sum;
}

void scan(kb::view<int> values) {
  const kb::buffer<int> totals(kb::blocks(values.size(), threads));
  scan_blocks<<<totals.size(), threads>>>(values.data(), totals.data(), values.size());
  if (totals.size() == 1) return;
  scan(totals);
  kb::parallel_for(values.shape(), [=](kb::index<1> i) {
    if (i >= threads) values[i] += totals[i / threads - 1];
  });
}

/// Replaces each element with the sum of it and all before it, and returns the last.
KB_EXPORT int prefix_sum(kb::view<int> values) {
  if (values.size() == 0) return 0;
  scan(values);
  return kb::read(values, values.size() - 1);
}
