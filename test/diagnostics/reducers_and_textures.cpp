// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: a reducer must be taken by plain reference, {{.*}} [KB1002]
KB_KERNEL void by_value(kb::index<1> i, kb::view<int> v, kb::sum<int> total) { total += v[i]; }

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: a reducer takes an integer, float or double, {{.*}} [KB1002]
KB_KERNEL void of_vectors(kb::index<1> i, kb::view<int> v, kb::maximum<float4>& most) { v[i] = 0; }

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: only a KB_KERNEL can have a reducer; {{.*}} [KB1002]
KB_EXPORT void on_host(kb::minimum<int>& least) {}

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: kernel 'no_range' subscripts no view by its index, {{.*}} [KB1006]
KB_KERNEL void no_range(kb::index<1> i, kb::texture<float> t, kb::sum<float>& total) { total += t.sample(i); }

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: a texel has 1, 2 or 4 channels of 8, 16 or 32 bits, {{.*}} [KB1002]
KB_KERNEL void three(kb::index<1> i, kb::texture<float3> t, kb::view<float3> v) { v[i] = t[i]; }

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: a texel has 1, 2 or 4 channels {{.*}} [KB1002]
KB_KERNEL void wide(kb::index<1> i, kb::writeonly_texture<double> t) { t.set(i, 1); }

struct holder {
  // CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: {{.*}} a texture must be a parameter by itself: {{.*}} [KB1002]
  kb::texture<float> t;
};
KB_KERNEL void held(kb::index<1> i, holder h, kb::view<float> v) { v[i] = h.t[i]; }

KB_KERNEL void opening(kb::index<1> i, kb::texture<int> t, kb::view<int> v) {
  // CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: a texture's texels cannot be used here: {{.*}} [KB1008]
  kb::require(t.size() > 0 && t[0] > 0);
  // CHECK: textures.cpp:[[@LINE+1]]:{{.*}} warning: several indices may update this element of 'v' {{.*}} [KB2009]
  v[t[i]] += 1;
}

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: 'tex1D' is for __global__ kernels; {{.*}} [KB2008]
KB_KERNEL void raw(kb::index<1> i, std::uint64_t object, kb::view<float> v) { v[i] = tex1D<float>(object, 0); }

// CHECK: textures.cpp:[[@LINE+1]]:{{.*}} error: host code cannot use a texture's texels, {{.*}} [KB2012]
KB_EXPORT float peek(kb::texture<float> t) { return t.size() > 0 ? t.sample(0) : 0; }
