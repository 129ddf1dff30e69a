// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

#ifdef __CUDA_ARCH__
using real = float;
#else
using real = double;
#endif

// CHECK: branches.cpp:[[@LINE+1]]:16: error: 'a' is not declared alike for the CPU and the GPU; {{.*}} [KB1010]
KB_KERNEL void a(kb::index<1> i, kb::view<real> v) { v[i] = 0; }

// CHECK: branches.cpp:[[@LINE+1]]:15: warning: an #if in or around 'pick' depends on the compiler or the platform, {{.*}} [KB2010]
constexpr int pick(int x) {
#ifdef __clang__
  return x;
#else
  return rand();
#endif
}

KB_KERNEL void b(kb::index<1> i, kb::view<int> v) { v[i] = pick(v[i]); }
