// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

#include <string>
#include <vector>

// CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: a bit-field cannot be passed from C#, {{.*}} [KB1002]
struct flags { int low : 4; };
// CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: 'node *' cannot be passed from C#; pass the data as a kb::view parameter, {{.*}} [KB1002]
struct node { node* next; };
// CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: 'kb::view<float>' cannot be passed from C#; pass the data as a kb::view parameter, {{.*}} [KB1002]
struct image { kb::view<float> pixels; };
// CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: a mutable field cannot be passed from C#, {{.*}} [KB1002]
struct counter { mutable int hits; };
struct owner { int x; ~owner() {} };

KB_KERNEL void a(kb::index<1> i, kb::view<int> v, flags, node, image, counter,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: 'float *' cannot be passed from C#; use kb::view<T> for an array, {{.*}} [KB1002]
  float* pointer,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: 'std::vector<float>' cannot be passed from C#; use a kb::view for a sequence, {{.*}} [KB1002]
  const std::vector<float>& list,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: a kernel cannot write through a reference parameter; {{.*}} [KB1002]
  float& total,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: 'owner' cannot be passed from C#; it must be trivially copyable{{.*}} [KB1002]
  kb::view<owner> owners,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} error: '__int128' cannot be passed from C#; use bool, an integer of up to 64 bits, {{.*}} [KB1002]
  __int128 wide,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} warning: 'long' has 64 bits on this target, but not on all; use std::int64_t [KB1003]
  long count,
  // CHECK: types.cpp:[[@LINE+1]]:{{.*}} warning: 'wchar_t' has 32 bits on this target, but not on all; {{.*}} [KB1003]
  kb::view<wchar_t> text,
  std::int64_t fine, std::size_t also_fine) {
  v[i] = 0;
}
