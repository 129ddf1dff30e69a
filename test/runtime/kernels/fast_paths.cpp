// Element-wise kernels of many element sizes and ranks. FastPathTests.cs has the same bodies in C#.
#include <kernelbind/kernel.h>

// Needs no upload of `o` and no position. With `b` as `o`, the second statement must see the first.
template <class A, class O, int N>
KB_KERNEL void blend(kb::index<N> i, kb::view<const A, N> a, kb::view<const O, N> b, kb::view<O, N> o) {
  o[i] = static_cast<O>(uint64_t{a[i]} * 3 + 1);
  o[i] = static_cast<O>(uint64_t{o[i]} * 5 + b[i]);
}

// Keeps about half of `o`, and depends on the position and the shape.
template <class A, class O, int N>
KB_KERNEL void stamp(kb::index<N> i, kb::view<const A, N> a, kb::view<const O, N> b, kb::view<O, N> o) {
  if (a[i] % 2 != 0) return;
  uint64_t position = o.size();
  for (int axis = 0; axis < N; ++axis) position = position * 31 + i[axis];
  o[i] = static_cast<O>(position + o[i] + b[i]);
}

#define INSTANTIATE(name, A, O, N) \
  template void name(kb::index<N>, kb::view<const A, N>, kb::view<const O, N>, kb::view<O, N>)

INSTANTIATE(blend, uint8_t, uint8_t, 1);
INSTANTIATE(blend, uint32_t, uint32_t, 1);
INSTANTIATE(blend, uint8_t, uint64_t, 1);
INSTANTIATE(blend, uint64_t, uint16_t, 2);
INSTANTIATE(blend, uint32_t, uint32_t, 2);
INSTANTIATE(blend, uint16_t, uint16_t, 3);
INSTANTIATE(stamp, uint16_t, uint8_t, 1);
INSTANTIATE(stamp, uint8_t, uint32_t, 2);
INSTANTIATE(stamp, uint32_t, uint32_t, 3);

// Three bytes an element: sixteen of them fill three words.
KB_KERNEL void rotate_channels(kb::index<2> i, kb::view<const uchar3, 2> a, kb::view<const uchar3, 2> b,
                               kb::view<uchar3, 2> o) {
  o[i] = make_uchar3(a[i].y, a[i].z, b[i].x);
}

// The compiler may use aligned 16-byte accesses here, wherever the caller's memory lies.
KB_KERNEL void rotate_lanes(kb::index<2> i, kb::view<const float4, 2> a, kb::view<const float4, 2> b,
                            kb::view<float4, 2> o) {
  const float4 whole = a[i];
  o[i] = make_float4(whole.y, whole.z, whole.w, b[i].x);
}

// `a` goes to the device whole, while `b` and `o` go in chunks.
KB_KERNEL void mirror(kb::index<2> i, kb::view<const uint16_t, 2> a, kb::view<const uint32_t, 2> b,
                      kb::view<uint32_t, 2> o) {
  kb::require(a.shape() == o.shape());
  o[i] = b[i] + a(a.extent(0) - 1 - i[0], a.extent(1) - 1 - i[1]);
}

// A loop keeps a kernel off mapped memory, so its chunks are copied to the device and back.
KB_KERNEL void count_bits(kb::index<1> i, kb::view<const uint8_t> a, kb::view<const uint16_t> b, kb::view<uint16_t> o) {
  uint16_t count = b[i];
  for (unsigned rest = a[i]; rest != 0; rest &= rest - 1) ++count;
  o[i] ^= count;
}

KB_KERNEL void double_vectors(kb::index<1> i, kb::view<float4> data) {
  const float4 v = data[i];
  data[i] = make_float4(v.x + v.x, v.y + v.y, v.z + v.z, v.w + v.w);
}
