#include <kernelbind/kernel.h>

#include <stdexcept>

__constant__ int weights[4];
__constant__ int bias = 1;

__global__ void weighted_sum(const int* in, int* out) {
  __shared__ int terms[4];
  terms[threadIdx.x] = in[threadIdx.x] * weights[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) *out = terms[0] + terms[1] + terms[2] + terms[3] + bias;
}

// Launched with more shared memory than a GPU gives without opting in.
__global__ void rotate(int* data, int spacing) {
  extern __shared__ int staged[];
  staged[threadIdx.x * spacing] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = __shfl_sync(0xF, staged[threadIdx.x * spacing], (threadIdx.x + 1) % 4);
}

__global__ void texel(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 1.5f, 0.5f); }

KB_KERNEL void total(kb::index<1> i, kb::view<const int> x, kb::sum<int>& sum) { sum += x[i]; }

KB_EXPORT int rotate_and_total(kb::view<int> data) {
  kb::require(data.size() == 4);
  kb::buffer<int> copy(data.size());
  rotate<<<1, data.size(), 65536>>>(data.data(), 4096);
  kb::copy(data, copy);
  kb::parallel_for(copy.shape(), [=](kb::index<1> i) { copy[i] *= 2; });
  return kb::launch<total>(copy);
}

extern "C" __declspec(dllexport) int __stdcall halve(int x) {
  if (x % 2 != 0) throw std::runtime_error("odd");
  return x / 2;
}
