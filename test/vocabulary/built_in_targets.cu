// What a GPU lacks is done in software, which asks for a newer text. That text has the GPU's own instruction.
//
// REQUIRES: nvcc
// RUN: %S/Inputs/built_in.sh 52 %s -o %t.52.ptx
// RUN: %S/Inputs/built_in.sh 90 %s -o %t.90.ptx
// RUN: FileCheck %s --check-prefixes=CHECK,OLD < %t.52.ptx
// RUN: FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not="native from" < %t.90.ptx
// RUN: ptxas -arch=sm_75 %t.52.ptx -o %t.cubin
// RUN: ptxas -arch=sm_90 %t.90.ptx -o %t.cubin

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry everywhere(
// OLD-NOT: native from
KERNEL everywhere(float* x, __half* h) { atomicAdd(x, __shfl_xor_sync(~0U, __half2float(*h), 1)); }

// CHECK-LABEL: .entry architecture(
// OLD: st.global.b32 {{.*}}, 750;
// NEW: st.global.b32 {{.*}}, 900;
KERNEL architecture(int* out) { *out = __CUDA_ARCH__; }

// CHECK-LABEL: .entry double_sum(
// OLD: native from sm_60
// OLD: atom.cas.b64
// NEW: atom.global.add.f64
KERNEL double_sum(double* x) { atomicAdd(x, x[1]); }

// CHECK-LABEL: .entry halves(
// OLD: native from sm_60
// NEW: mul.f16x2
// NEW: add.rn.f16x2
KERNEL halves(__half2* x) { x[0] = __hadd2_rn(x[1] * x[2], x[3]); }

// CHECK-LABEL: .entry bytes(
// OLD: native from sm_61
// NEW: dp4a.s32.s32
KERNEL bytes(int* x) { x[0] = __dp4a(x[1], x[2], x[3]); }

// CHECK-LABEL: .entry match(
// OLD: native from sm_70
// NEW: match.any.sync.b64
KERNEL match(unsigned* lanes, const double* x) { *lanes = __match_any_sync(~0U, x[threadIdx.x]); }

// CHECK-LABEL: .entry reduce(
// OLD: native from sm_80
// NEW: redux.sync.min.s32
KERNEL reduce(int* x) { *x = __reduce_min_sync(~0U, x[threadIdx.x]); }

// CHECK-LABEL: .entry fused_bfloat16(
// OLD: native from sm_80
// NEW: fma.rn.bf16 {{%}}
KERNEL fused_bfloat16(__nv_bfloat16* x) { x[0] = __hfma(x[1], x[2], x[3]); }

// CHECK-LABEL: .entry bfloat16_sum(
// OLD: native from sm_90
// NEW: atom.add.noftz.bf16 {{%}}
KERNEL bfloat16_sum(__nv_bfloat16* x) { atomicAdd(x, x[2]); }
