// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: bins hold integers of 32 or 64 bits, floats or doubles; {{.*}} [KB1002]
KB_KERNEL void narrow(kb::index<1> i, kb::view<int> v, const kb::bins<short>& counts) { v[i] = 0; }

// CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: only a KB_KERNEL can have kb::bins; {{.*}} [KB1002]
KB_EXPORT void on_host(kb::bins<int> counts) {}

// CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: a reducer takes an integer, float or double, {{.*}} [KB1002]
KB_KERNEL void of_vectors(kb::index<1> i, kb::view<int> v, kb::arg_minimum<float2>& least) { v[i] = 0; }

KB_KERNEL void races(kb::index<1> i, kb::view<const int> at, kb::view<int, 2> m) {
  m.row(i)[0] += at[i];
  // CHECK: bins.cpp:[[@LINE+1]]:{{.*}} warning: several indices may update this element of 'm' {{.*}} [KB2009]
  m.row(0)[at[i]] += 1;
}

KB_KERNEL void host_term(kb::index<1> i, kb::view<int> v) {
  // CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: {{.*}}rand{{.*}} [KB2004]
  v[i] = kb::sum_of(40, [](auto /*k*/) { return std::rand(); });
}

KB_EXPORT float on_the_host(kb::view<const float> v) {
  float total = 0;
  // CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: host code cannot go through a view's elements, {{.*}} [KB2012]
  for (const float x : v) total += x;
  // CHECK: bins.cpp:[[@LINE+1]]:{{.*}} error: host code cannot go through a view's elements, {{.*}} [KB2012]
  return total + kb::dot(v, v);
}
