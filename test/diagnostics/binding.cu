// RUN: not %kernelbind generate %s -o %t --bind table --bind tiled --bind 'tiled<float>' --bind nested 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: not %kernelbind generate %s -o %t -D QUIET --bind absent --export gone 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: no source defines a __global__ kernel named 'absent' [KB0007]
// NAME: error: no source defines a host function named 'gone' [KB0007]
// RUN: %kernelbind generate %s -o %t -D QUIET --bind-all 2>&1 | FileCheck %s --check-prefix=ALL

#ifndef QUIET
struct totals {};
// CHECK: binding.cu:[[@LINE+1]]:16: error: the global variable 'totals' has the name of a type; {{.*}} [KB3002]
struct totals* totals;
#endif

// CHECK: binding.cu:[[@LINE+2]]:31: error: 'float **' cannot be passed from C#; launch the kernel from a KB_EXPORT function [KB1002]
// ALL: binding.cu:[[@LINE+1]]:31: warning: 'table' is not bound: 'float **' cannot be passed from C#; {{.*}} [KB1012]
__global__ void table(float** rows) { rows[0][0] = 1; }

// ALL: binding.cu:[[@LINE+1]]:{{.*}} warning: 'sampled' is not bound: C# cannot pass a type of the CUDA toolkit{{.*}} [KB1012]
__global__ void sampled(curandState* state, float* out) { *out = curand_uniform(state); }

template <int Tile>
// CHECK: binding.cu:[[@LINE+3]]:17: error: no instantiation of 'tiled' was found; write --bind 'tiled<arguments>' [KB1005]
// CHECK: binding.cu:[[@LINE+2]]:17: error: 'tiled<float>' does not name exactly one instantiation of this kernel [KB1005]
// ALL: binding.cu:[[@LINE+1]]:17: warning: no instantiation of 'tiled' was found; {{.*}} [KB1012]
__global__ void tiled(float* data) { data[Tile] = 0; }

__device__ float first;
// ALL: binding.cu:[[@LINE+1]]:21: warning: 'source' has no setter, {{.*}} [KB1012]
__constant__ float* source = &first;
__global__ void plain(float* data) { *data = *source; }

#ifndef QUIET
int on_host;
__global__ void nested(float* data) {
  // CHECK: binding.cu:[[@LINE+1]]:3: error: a kernel cannot launch another; {{.*}} [KB2008]
  plain<<<1, 1>>>(data);
  // CHECK: binding.cu:[[@LINE+1]]:11: error: a kernel cannot use the mutable variable 'on_host'; {{.*}} [KB2006]
  *data = on_host;
}
#endif
