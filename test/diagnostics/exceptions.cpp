// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

float checked(float x) {
  // CHECK: exceptions.cpp:[[@LINE+1]]:14: error: a kernel cannot throw; check the call with kb::require, or write a status to a view [KB2001]
  if (x < 0) throw 1;
  return x;
}

// CHECK: exceptions.cpp:[[@LINE+1]]:35: note: 'checked' is called from 'twice' here
float twice(float x) { return 2 * checked(x); }

// CHECK: exceptions.cpp:[[@LINE+1]]:61: note: 'twice' is called from kernel 'a' here
KB_KERNEL void a(kb::index<1> i, kb::view<float> v) { v[i] =twice(v[i]); }

KB_KERNEL void b(kb::index<1> i, kb::view<float> v) {
  // CHECK: exceptions.cpp:[[@LINE+1]]:3: error: a kernel cannot catch exceptions; remove the try block [KB2001]
  try { v[i] = 0; } catch (...) {}
  std::array<float, 2> pair{};
  // CHECK: exceptions.cpp:[[@LINE+1]]:15: error: a kernel cannot throw, as this library function may; use [] in place of at(), or test first [KB2001]
  v[i] = pair.at(i);
}

void no_kernel_calls_this() { throw 1; }
