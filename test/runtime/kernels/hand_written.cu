// Exports as a Visual Studio project would have them.
#include <stdexcept>
#include <vector>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"

#define API extern "C" __declspec(dllexport)
// IntelliSense cannot read a launch, so its brackets are hidden.
#define KERNEL_ARGS(grid, block) << <grid, block>> >

class Accumulator {
 public:
  std::vector<double> values;
};

struct Point {
  float x, y;
};

__global__ void negate_kernel(int* data) { data[threadIdx.x] = -data[threadIdx.x]; }

API Accumulator* _stdcall accumulator_create() { return new Accumulator; }
API void __stdcall accumulator_add(Accumulator* self, const double* values, int count) {
  self->values.insert(self->values.end(), values, values + count);
}
API double __cdecl accumulator_at(const Accumulator* self, size_t position) { return self->values.at(position); }
API void accumulator_destroy(Accumulator** self) {
  delete *self;
  *self = nullptr;
}

extern "C" {
__declspec(dllexport) Point midpoint(Point a, Point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }
__attribute__((visibility("default"))) bool toggle(bool value, int& calls) {
  ++calls;
  return !value;
}
}

// Named by --export.
const char* library_name() { return "legacy"; }

API void negate_on_gpu(int* data, int count) {
  int* copy = nullptr;
  cudaMalloc((void**)&copy, count * sizeof(int));
  cudaMemcpy(copy, data, count * sizeof(int), cudaMemcpyHostToDevice);
  negate_kernel KERNEL_ARGS(1, count)(copy);
  cudaMemcpy(data, copy, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(copy);
}
