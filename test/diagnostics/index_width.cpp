// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <kernelbind/kernel.h>

KB_KERNEL void a(kb::index<1> i, kb::view<float> v, kb::view<const float> in, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}; an index or an extent has 64 bits, {{.*}} std::max<std::int64_t>
  v[i] = in[std::max(i - 1, 0)];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} write std::min<std::int64_t>(...) [KB0001]
  v[i] = in[min(i + 1, n)];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} write std::clamp<std::int64_t>(...) [KB0001]
  v[i] = in[std::clamp(i, 0, n)];
  // CHECK: :[[@LINE+1]]:{{.*}} error: no matching function for call to 'max' [KB0001]
  v[i] = std::max(in[i], 0);
  v[i] = in[std::max<std::int64_t>(i - 1, 0)] + in[std::clamp<std::int64_t>(i, 0, n)];
}
