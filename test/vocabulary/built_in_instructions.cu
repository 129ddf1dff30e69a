// The built-in compiler rounds as nvcc does, and gives each access the instruction and the line that it should have.
//
// REQUIRES: nvcc
// RUN: %S/Inputs/built_in.sh 52 %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=approx.f32 --implicit-check-not=.local < %t.ptx
// RUN: ptxas -arch=sm_75 %t.ptx -o %t.cubin

#include <cmath>

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry exact(
// CHECK: sqrt.rn.f32
// CHECK: div.rn.f32
// CHECK: sqrt.rn.f64
// CHECK: rcp.rn.f64
KERNEL exact(float* x, double* y) {
  x[0] = std::sqrt(x[1]) / x[2];
  y[0] = 1 / std::sqrt(y[1]);
}

// CHECK-LABEL: .entry fused(
// CHECK: fma.rn.f32
KERNEL fused(float* x) { x[0] = x[1] * x[2] + x[3]; }

// A product that is also used as it is stays rounded. libdevice's compensated sums rely on that.
// CHECK-LABEL: .entry not_fused(
// CHECK-NOT: fma
// CHECK: mul.rn.f32
// CHECK-NOT: fma
KERNEL not_fused(float* x) {
  const float product = x[1] * x[2];
  x[0] = product;
  x[4] = product + x[3];
  x[5] = __fmul_rn(x[6], x[7]) + x[8];
}

// The other lanes pass a variable with no value, from which Clang must not conclude that the condition always holds.
// CHECK-LABEL: .entry broadcast(
// CHECK: bra
// CHECK: atom.global.add.u32
// CHECK: shfl.sync.idx.b32
KERNEL broadcast(int* counter, int* out) {
  int first;
  if (threadIdx.x % 32 == 0) first = atomicAdd(counter, 32);
  out[threadIdx.x] = __shfl_sync(~0U, first, 0);
}

// CHECK-LABEL: .entry hints(
// CHECK: ld.global.nc.v4.b32
// CHECK: st.global.cs.v4.b32
// CHECK: ld.global.cg.b8
KERNEL hints(float4* wide, char* narrow) {
  __stcs(wide, __ldg(wide + 1));
  narrow[0] = __ldcg(narrow + 1);
}

// The last coordinate is the layer in CUDA, and the first in PTX.
// CHECK-LABEL: .entry textures(
// CHECK: tex.2d.v4.u32.f32
// CHECK: mov.b32 [[LAYER:%r[0-9]+]], 7;
// CHECK: tex.a1d.v4.f32.f32 {{.*}}, {[[LAYER]],
// CHECK: suld.b.3d.v2.b32.clamp
// CHECK: sust.b.1d.b16.trap
KERNEL textures(cudaTextureObject_t texture, cudaSurfaceObject_t surface, uchar4* pixel, float* x, int2* pair) {
  *pixel = tex2D<uchar4>(texture, x[0], x[1]);
  *x = tex1DLayered<float>(texture, x[2], 7);
  *pair = surf3Dread<int2>(surface, 8, 1, 2, cudaBoundaryModeClamp);
  surf1Dwrite(static_cast<short>(pair[1].x), surface, 2);
}

// compute-sanitizer names the line of the last .loc. The file's name has an accent, which ptxas takes only escaped.
// CHECK-LABEL: .entry lines(
// CHECK: .loc {{[0-9]+}} 1002 {{[0-9]+$}}
// CHECK-NOT: .loc {{[0-9]+ [0-9]?[0-9]?[0-9] }}
// CHECK: atom.shared.add.u32
#line 1000 "café.cu"
KERNEL lines(int* out) {
  __shared__ int count;
  *out = atomicAdd(&count, 1);
}
