// Every result shows the VERSION that it came from. CHANGED gives a library with other signatures.
#include <kernelbind/kernel.h>

#include <stdexcept>

__constant__ int offset;

KB_KERNEL void stamp(kb::index<1> i, kb::view<int> data) { data[i] = VERSION + offset; }

// Takes long enough to be in its queue when a reload starts.
KB_KERNEL void churn(kb::index<1> i, kb::view<unsigned> data, int rounds) {
  unsigned x = data[i];
  for (int round = 0; round < rounds; ++round) x = (x ^ x >> 7) * 31 + VERSION;
  data[i] = x;
}

KB_KERNEL void append(kb::index<1> i, kb::view<int> data) { data[i] = data[i] * 10 + VERSION; }

// Gives 11 or 22, unless its launches come from two builds.
KB_EXPORT void two_digits(kb::view<int> data) {
  kb::parallel_for(data.shape(), [=] __device__(kb::index<1> i) { data[i] = VERSION; });
  kb::launch<append>(data);
}

// On the CPU, shared memory is storage that each thread has for each build.
__global__ void spread(int* data) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = VERSION;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

KB_EXPORT int version_unless(bool fails) {
  if (fails) throw std::runtime_error("asked to fail");
  return VERSION;
}

#ifdef CHANGED
KB_EXPORT int added() { return VERSION; }
#endif
