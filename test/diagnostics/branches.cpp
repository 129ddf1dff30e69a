// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

#ifdef __CUDA_ARCH__
using real = float;
#else
using real = double;
#endif

// CHECK: branches.cpp:[[@LINE+1]]:16: error: 'a' is not declared alike for the CPU and the GPU; {{.*}} [KB1010]
KB_KERNEL void a(kb::index<1> i, kb::view<real> v) { v[i] = 0; }
