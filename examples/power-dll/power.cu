// A DLL as the tutorials have you write one. It is bound unchanged.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

__device__ long long integer_power(long long base, int exponent) {
  long long result = 1;
  for (int k = 0; k < exponent; ++k) result *= base;
  return result;
}

__global__ void power_kernel(long long* values, int exponent, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = integer_power(values[i], exponent);
}

extern "C" __declspec(dllexport) void _stdcall power(long long* values, int exponent, int count) {
  const size_t bytes = count * sizeof(long long);
  long long* on_device = nullptr;
  cudaMalloc((void**)&on_device, bytes);
  cudaMemcpy(on_device, values, bytes, cudaMemcpyHostToDevice);
  power_kernel<<<(count + 255) / 256, 256>>>(on_device, exponent, count);
  cudaMemcpy(values, on_device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
}
