// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

#include <functional>
#include <string>
#include <vector>

KB_KERNEL void a(kb::index<1> i, kb::view<float> v) {
  // CHECK: allocation.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot allocate memory; use a local array of fixed length, or pass a view [KB2002]
  float* p = new float[4];
  // CHECK: allocation.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot allocate memory, as 'malloc' does; {{.*}} [KB2002]
  void* q = malloc(4);
  // CHECK: allocation.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot allocate memory, as 'std::vector::{{.*}} [KB2002]
  std::vector<float> list(3);
  // CHECK: allocation.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot allocate memory, as 'std::basic_string::{{.*}} [KB2002]
  std::string text;
  // CHECK: allocation.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot allocate memory, as 'std::function::{{.*}} [KB2002]
  std::function<void()> callback;
  v[i] = *p + (q != nullptr);
}

#pragma clang diagnostic ignored "-Wvla"
KB_KERNEL void b(kb::index<1> i, kb::view<float> v, int n) {
  // CHECK: allocation.cpp:[[@LINE+1]]:9: error: a kernel's arrays need a constant length; {{.*}} [KB2002]
  float window[n];
  v[i] = window[0] = 1;
}
