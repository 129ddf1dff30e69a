// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: opening_calls.cpp:[[@LINE+1]]:{{.*}} error: kb::require runs once, before the launch, so it must be a statement at the start {{.*}} [KB1007]
void helper(int n) { kb::require(n > 0); }

KB_KERNEL void a(kb::index<1> i, kb::view<int> v, int n) {
  v[i] = 0;
  // CHECK: opening_calls.cpp:[[@LINE+1]]:{{.*}} error: kb::over runs once, before the launch, {{.*}} [KB1007]
  kb::over(n);
  helper(n);
}

KB_KERNEL void b(kb::index<1> i, kb::view<int> v, kb::view<const int> in, int n) {
  // CHECK: opening_calls.cpp:[[@LINE+1]]:15: error: the index cannot be used here: {{.*}} [KB1008]
  kb::require(i < n);
  // CHECK: opening_calls.cpp:[[@LINE+1]]:15: error: a view's elements cannot be used here: {{.*}} [KB1008]
  kb::require(in[0] > 0);
  // CHECK: opening_calls.cpp:[[@LINE+1]]:3: error: kb::over has 2 extents, but the index has rank 1 [KB1009]
  kb::over(n, n);
  // CHECK: opening_calls.cpp:[[@LINE+1]]:15: error: kb::discard takes a writable view parameter, by its name [KB1009]
  kb::discard(in);
  // CHECK: opening_calls.cpp:[[@LINE+1]]:15: error: kb::over and kb::require run apart from the body, so they cannot change a variable [KB1009]
  kb::require(--n > 0);
  v[i] = n;
}

#define FILL(name) KB_KERNEL void name(kb::index<1> i, kb::view<int> v, int n) { kb::over(n); v[i] = 0; }
// CHECK: opening_calls.cpp:[[@LINE+1]]:1: error: kb::over, kb::require and kb::discard must be moved out of the kernel, {{.*}} [KB1011]
FILL(c)
