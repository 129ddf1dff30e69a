// The tool can read CUDA's qualifiers, and sees which names need a thread block or a device.
//
// RUN: %clangxx -std=c++20 %includes -Wall -Wextra -Werror -DKB_PARSE -D__CUDACC__ -D__CUDA_ARCH__=750 -fsyntax-only %s
// RUN: %clangxx -std=c++20 %includes -DKB_PARSE -fsyntax-only -Xclang -ast-print %s > %t
// RUN: FileCheck %s < %t

#include <cuda_runtime.h>

// Read after the qualifiers are macros: libstdc++ spells an attribute __noinline__.
#include <memory>

// CHECK-DAG: "kb::device_only"{{.*}} atomicAdd(float *address
// CHECK-DAG: "kb::block_level"{{.*}} threadIdx;
// CHECK-DAG: "kb::block_level"{{.*}} __syncthreads(

struct __align__(16) padded {
  float x;
};
static_assert(alignof(padded) == 16);

// CHECK-DAG: "kb::constant"{{.*}} weights[4];
__constant__ float weights[4];

// CHECK-DAG: "kb::host"{{.*}}"kb::device"{{.*}} twice(
__host__ __device__ __noinline__ float twice(float x) { return 2 * x; }

// CHECK-DAG: "kb::global"{{.*}} spread(
__global__ void __launch_bounds__(256, 2) spread(float* __restrict__ data) {
  // CHECK-DAG: "kb::shared"{{.*}} first[1];
  __shared__ float first[1];
  if (threadIdx.x == 0) first[0] = twice(weights[blockIdx.x]);
  __syncthreads();
  data[threadIdx.x] = __shfl_down_sync(__activemask(), first[0], warpSize / 2);
}
