// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: signature.cpp:[[@LINE+1]]:15: error: a kernel must return void; write its results to a view [KB1001]
KB_KERNEL int a(kb::index<1> i, kb::view<int> v) { return v[i]; }

// CHECK: signature.cpp:[[@LINE+4]]:18: error: a kernel's first parameter must be its kb::index, taken by value [KB1001]
// CHECK-NEXT: KB_KERNEL void b
// CHECK-NEXT: ^
// CHECK-NEXT: kb::index<1> i,
KB_KERNEL void b(kb::view<int> v) { v[0] = 1; }

struct holder {
  // CHECK: signature.cpp:[[@LINE+1]]:25: error: a kernel must be a named function outside any class; move it out [KB1001]
  KB_KERNEL static void c(kb::index<1> i, kb::view<int> v) { v[i] = 1; }
};

template <class T>
// CHECK: signature.cpp:[[@LINE+1]]:16: error: kernel template 'd' is never instantiated; {{.*}} [KB1005]
KB_KERNEL void d(kb::index<1> i, kb::view<T> v) { v[i] = 1; }

// CHECK: signature.cpp:[[@LINE+4]]:52: error: kernel 'e' subscripts no view by its index, so its range is unknown; set it with kb::over [KB1006]
// CHECK-NEXT: KB_KERNEL void e
// CHECK-NEXT: ^
// CHECK-NEXT: kb::over(v.shape());
KB_KERNEL void e(kb::index<1> i, kb::view<int> v) { v[2 * i] = 1; }
