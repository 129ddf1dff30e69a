// What the tool finds in host functions and the code below them.
// RUN: rm -rf %t && %kernelbind generate %s -o %t
// RUN: cat %t/host_functions.g.cpp %t/host_functions.exports.g.cpp | FileCheck %s
#include <kernelbind/kernel.h>

#include <vector>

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

KB_EXPORT int through_container(out v) {
  std::vector<std::int64_t> lengths;
  lengths.push_back(v.size());
  // CHECK: {{^}}  return KB_FITS(int, lengths[0]);
  return lengths[0];
}

KB_EXPORT void after_shapes(out dropped) {
  const auto count = dropped.size();
  kb::require(dropped.extent(0) == count);
  kb::discard(dropped);
}

KB_EXPORT float after_read(out read_first) {
  const float old = kb::read(read_first, 0);
  kb::discard(read_first);
  return old;
}

KB_EXPORT void one_of_two(out left, out right) { kb::discard(left.size() > 4 ? left : right); }

// The copy of the source has these comments too, hence the anchors.
// CHECK: {{^ *}}{ .name = "widened", .rank = 1, .size = 4, .alignment = 16,
// CHECK: {{^ *}}{ .name = "dropped", .rank = 1, .size = 4, .alignment = 4,
// CHECK-NEXT: .flags = KB_VIEW_WRITTEN | KB_VIEW_DISCARDED | KB_VIEW_DENSE },
// CHECK: {{^ *}}{ .name = "read_first", .rank = 1, .size = 4, .alignment = 4,
// CHECK-NEXT: .flags = KB_VIEW_WRITTEN | KB_VIEW_DENSE },
// CHECK: {{^ *}}{ .name = "left", .rank = 1, .size = 4, .alignment = 4,
// CHECK-NEXT: .flags = KB_VIEW_WRITTEN | KB_VIEW_DENSE },
