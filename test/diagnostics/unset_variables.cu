// A kernel cannot be bound if it reads a variable that has no value, and that nothing can set.
// RUN: %kernelbind generate %s -o %t --bind-all 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: grep -o 'unset_variables_[a-z_]*_on(' %t/unset_variables.g.h | FileCheck %s --check-prefix=BOUND \
// RUN:   --implicit-check-not=_on(
// RUN: not %kernelbind generate %s -o %t --bind by_struct -D LAUNCH 2>&1 | FileCheck %s --check-prefix=ASKED
// BOUND: unset_variables_by_set_pointer_on(
// BOUND: unset_variables_keep_on(
// BOUND: unset_variables_by_kept_on(
// BOUND: unset_variables_set_pointer_on(

struct Job {
  float* data;
};
// ASKED: unset_variables.cu:[[@LINE+2]]:{{.*}} error: 'by_struct' cannot be exported: it reads 'job', {{.*}} [KB1014]
// CHECK: unset_variables.cu:[[@LINE+1]]:{{.*}} warning: 'by_struct' is not bound: it reads 'job', which has no value and which nothing can set{{.*}} [KB1012]
__constant__ Job job;
__global__ void by_struct() { job.data[threadIdx.x] = 1; }

// ASKED: unset_variables.cu:[[@LINE+2]]:{{.*}} error: 'launch' cannot be exported: it reads 'table', {{.*}} [KB1014]
// CHECK: unset_variables.cu:[[@LINE+1]]:{{.*}} warning: 'by_helper' is not bound: it reads 'table'
__constant__ float table[2][2][2][2];
__device__ float corner() { return table[1][1][1][1]; }
__global__ void by_helper(float* out) { *out = corner(); }
#ifdef LAUNCH
KB_EXPORT void launch(kb::view<float> out) { by_helper<<<1, 1>>>(out.data()); }
#endif

// CHECK: unset_variables.cu:[[@LINE+1]]:{{.*}} warning: 'by_device_variable' is not bound: it reads 'rows'
__device__ float* rows[2];
__global__ void by_device_variable() { rows[0][threadIdx.x] = 1; }

// CHECK: unset_variables.cu:[[@LINE+1]]:{{.*}} warning: 'pointer' has no setter
__constant__ float* pointer;
__global__ void by_set_pointer() { *pointer = 1; }
KB_EXPORT void set_pointer(kb::view<float> data) {
  const float* address = data.data();
  cudaMemcpyToSymbol(pointer, &address, sizeof address);
}

__device__ float* kept;
__global__ void keep(float* data) { kept = data; }
__global__ void by_kept() { *kept = 1; }
