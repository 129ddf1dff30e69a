#include <cuda_runtime.h>

#include <cstring>

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

// Adds the length of `word` to each value. Returns CUDA's error code.
extern "C" __declspec(dllexport) int add_length(const char* word, int* values, int count) {
  int* on_device = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&on_device, count * sizeof(int));
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(on_device, values, count * sizeof(int), cudaMemcpyHostToDevice, stream);
  add<<<1, count, 0, stream>>>(on_device, static_cast<int>(std::strlen(word)));
  cudaStreamSynchronize(stream);
  cudaMemcpy(values, on_device, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaStreamDestroy(stream);
  cudaFree(on_device);
  return cudaGetLastError();
}

extern "C" __declspec(dllexport) int count_calls() {
  static int calls = 0;
  return ++calls;
}
