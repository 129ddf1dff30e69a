// What the tool finds in host functions and the code below them.
// RUN: rm -rf %t && %kernelbind generate %s -o %t
// RUN: cat %t/host_functions.g.cpp %t/host_functions.exports.g.cpp | FileCheck %s
#include <kernelbind/kernel.h>

using out = kb::view<float>;

struct Wide {
  explicit Wide(float* p) : words(reinterpret_cast<float4*>(p)) {}
  float4* words;
};
__global__ void clear(float* p) { Wide(p).words[threadIdx.x] = {}; }
KB_EXPORT void cast_in_initialiser(out widened) { clear<<<1, 1>>>(widened.data()); }

struct Count {
  std::int64_t total;
  // CHECK: {{^}}  int small() const { return KB_FITS(int, total); }
  int small() const { return total; }
};
KB_EXPORT int through_aggregate(out v) { return Count{v.size()}.small(); }

KB_EXPORT int through_capture(out v) {
  // CHECK: {{^}}  return [n = v.size()]() -> int { return KB_FITS(int, n); }();
  return [n = v.size()]() -> int { return n; }();
}

void measure(out v, std::int64_t& length) { length = v.size(); }
KB_EXPORT int through_reference(out v) {
  std::int64_t length = 0;
  measure(v, length);
  // CHECK: {{^}}  return KB_FITS(int, length);
  return length;
}

// The copy of the source has these comments too, hence the anchors.
// CHECK: {{^ *}}{ "widened", 1, 4, 16,
