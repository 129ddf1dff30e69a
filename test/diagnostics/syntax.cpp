// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

KB_KERNEL void a(kb::index<1> i, kb::view<float> v, kb::view<const float> in) {
  // CHECK: syntax.cpp:[[@LINE+1]]:11: error: expected ';' after expression [KB0001]
  v[i] = 1
  // CHECK: syntax.cpp:[[@LINE+1]]:{{.*}} error: cannot assign to return value {{.*}} [KB0001]
  in[i] = 1;
  // CHECK: syntax.cpp:[[@LINE+1]]:{{.*}} error: overload resolution selected deleted operator '=' [KB0001]
  i = kb::index<1>(0);
}
