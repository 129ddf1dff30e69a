// RUN: %kernelbind explain %s --compiler system | FileCheck %s
#include <kernelbind/kernel.h>

// CHECK-LABEL: {{^}}own_row (
// CHECK-NEXT: m: its shape is the range; element-wise; only downloaded
KB_KERNEL void own_row(kb::index<2> i, kb::view<int, 2> m) {
  auto [y, x] = i;
  auto row = m.row(y);
  row[x] = 1;
}

// CHECK-LABEL: {{^}}changed_coordinate (
// CHECK: m: {{.*}}; not element-wise; uploaded and downloaded
KB_KERNEL void changed_coordinate(kb::index<2> i, kb::view<int, 2> m) {
  kb::over(m.shape());
  auto [y, x] = i;
  y /= 2;
  m.row(y)[x] = 1;
}

// CHECK-LABEL: {{^}}swapped_coordinates (
// CHECK: m: axis 0 must cover axis 1 of the range, axis 1 must cover axis 0 of the range; not element-wise
KB_KERNEL void swapped_coordinates(kb::index<2> i, kb::view<int, 2> m) {
  kb::over(m.shape());
  m.row(i[1])[i[0]] = 1;
}

// CHECK-LABEL: {{^}}shifted (
// CHECK: v: any shape; not element-wise; uploaded and downloaded
KB_KERNEL void shifted(kb::index<1> i, kb::view<int> v) {
  kb::over(v.size() - 1);
  v.slice(1, v.size() - 1)[i] = 1;
}

// A position is evaluated, and a row that is only read is not copied back.
// CHECK-LABEL: {{^}}looked_up (
// CHECK-NEXT: m: any shape; not element-wise; only uploaded
// CHECK-NEXT: rows.cpp:[[@LINE+4]]:
// CHECK-NEXT: at: its shape is the range; element-wise; uploaded and downloaded
KB_KERNEL void looked_up(kb::index<1> i, kb::view<int, 2> m, kb::view<int> at, kb::view<int> out) {
  const auto row = m.row(at[i]++);
  out[i] = kb::dot(row, row);
}

struct holder {
  kb::view<int> row;
};

// CHECK-LABEL: {{^}}stored (
// CHECK-NEXT: m: axis 0 must cover axis 0 of the range; not element-wise; uploaded and downloaded
KB_KERNEL void stored(kb::index<1> i, kb::view<int, 2> m, kb::view<const int> in) {
  const holder kept{m.row(i)};
  kept.row[0] = in[i];
}

// A program's own function of this name is still the one that a plain call finds.
template <class A, class B>
int dot(kb::view<A> a, kb::view<B> b) {
  return a[0] * b[0];
}

// CHECK-LABEL: {{^}}own_dot (
KB_KERNEL void own_dot(kb::index<1> i, kb::view<const int> in, kb::view<int> out) { out[i] = dot(in, in); }
