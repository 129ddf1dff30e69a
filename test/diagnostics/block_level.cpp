// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

KB_KERNEL void a(kb::index<1> i, kb::view<float> v) {
  // CHECK: block_level.cpp:[[@LINE+1]]:20: error: an index kernel has no blocks, so no __shared__ memory; {{.*}} [KB2007]
  __shared__ float tile[32];
  // CHECK: block_level.cpp:[[@LINE+1]]:8: error: an index kernel has no blocks or warps, so no 'threadIdx'; {{.*}} [KB2007]
  tile[threadIdx.x] = v[i];
  // CHECK: block_level.cpp:[[@LINE+1]]:3: error: an index kernel has no blocks or warps, so no '__syncthreads'; {{.*}} [KB2007]
  __syncthreads();
  // CHECK: block_level.cpp:[[@LINE+1]]:10: error: an index kernel has no blocks or warps, so no '__shfl_down_sync'; {{.*}} [KB2007]
  v[i] = __shfl_down_sync(~0U, tile[0], 1);
}
