// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

#include <bit>
#include <complex>
#include <ctime>

struct shape { virtual float area() const { return 1; } };
float declared_only(float);
void release(int*);
__host__ float host_only(float x) { return x; }
int sum_of(int n, ...) { return n; }

KB_KERNEL void a(kb::index<1> i, kb::view<float> v) {
  shape s;
  // CHECK: calls.cpp:[[@LINE+1]]:12: error: a kernel cannot call the virtual function 'shape::area'; use a template, or switch on an enum [KB2003]
  v[i] = s.area();
  // CHECK: calls.cpp:[[@LINE+1]]:10: error: 'rand' exists only on the host; call it from C#, or write a version of your own [KB2004]
  v[i] = rand();
  // CHECK: calls.cpp:[[@LINE+1]]:10: error: 'time' exists only on the host; {{.*}} [KB2004]
  v[i] = std::time(nullptr);
  // CHECK: calls.cpp:[[@LINE+1]]:10: error: 'host_only' is declared __host__; remove that, or add __device__ [KB2004]
  v[i] = host_only(1);
  // CHECK: calls.cpp:[[@LINE+1]]:10: error: 'declared_only' has no definition in this source; {{.*}} [KB2005]
  v[i] = declared_only(1);
  // CHECK: calls.cpp:[[@LINE+1]]:10: error: a GPU cannot call 'sum_of', which has '...'; use a variadic template [KB2008]
  v[i] = sum_of(1, 2);
  // CHECK: calls.cpp:[[@LINE+1]]:{{.*}} error: a GPU has no long double; use double [KB2008]
  v[i] = 1.5L;
  // CHECK: calls.cpp:[[@LINE+1]]:3: error: a kernel cannot use inline assembly; use an intrinsic function [KB2008]
  asm("nop");
  // CHECK: calls.cpp:[[@LINE+1]]:{{.*}} error: nvcc ignores the cleanup attribute; use a destructor [KB2008]
  __attribute__((cleanup(release))) int guard = 0;
}

// CHECK: calls.cpp:[[@LINE+1]]:16: error: kernel 'b' has no definition in this source; define it here [KB2005]
KB_KERNEL void b(kb::index<1> i, kb::view<float> v);

// nvcc compiles each of these to nothing, without a word.
KB_KERNEL void c(kb::index<1> i, kb::view<unsigned> v) {
  const std::array<unsigned, 2> x{v[i], 1}, y{1, v[i]};
  // CHECK: calls.cpp:[[@LINE+1]]:{{.*}} error: this needs '__builtin_memcmp', which a GPU lacks; {{.*}} [KB2004]
  v[i] = x == y;
  // CHECK: calls.cpp:[[@LINE+1]]:{{.*}} error: this needs '__builtin_ctz{{.*}} [KB2004]
  v[i] = std::countr_zero(v[i]);
  // CHECK: calls.cpp:[[@LINE+1]]:{{.*}} error: a GPU has no std::complex or _Complex; use a struct of two numbers [KB2008]
  const std::complex<float> z(1, 2);
}
