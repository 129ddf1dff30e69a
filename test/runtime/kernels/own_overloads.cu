// A source that has its own forms of what kernelbind adds to CUDA's vocabulary. Each gives an answer that ours would
// not, and must be the one that is called.
#include <cuda_runtime.h>

// As in helper_math.h.
inline __host__ __device__ float3 make_float3(float s) { return make_float3(s, s, 100); }
inline __host__ __device__ float4 make_float4(float3 a) { return make_float4(a.x, a.y, a.z, 200); }

__device__ float atomicMax(float* address, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(address), __float_as_int(value + 300)));
}

template <class T>
__device__ T atomicMin(T* address, T value) {
  return atomicAdd(address, value);
}

__device__ long long atomicAdd(long long* address, long long value) {
  return static_cast<long long>(atomicAdd(reinterpret_cast<unsigned long long*>(address), 2ULL * value));
}

__global__ void own_overloads(float4* vectors, float* narrow, double* wide, long long* count) {
  vectors[0] = make_float4(make_float3(1));
  atomicMax(narrow, 1);
  atomicMin(&wide[0], 5.0);
  atomicAdd(count, 4);
  // The source has none of these.
  vectors[1] = make_float4(make_float3(make_int2(3, 4), 5), 6);
  atomicMax(&wide[1], 7.0);
}

// The block's threads meet in shared memory.
__global__ void block_most(const double* values, double* most) {
  __shared__ double best;
  if (make_int2(threadIdx).x == 0) best = -HUGE_VAL;
  __syncthreads();
  atomicMax_block(&best, values[blockIdx.x * make_int3(blockDim).x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) most[blockIdx.x] = best;
}
