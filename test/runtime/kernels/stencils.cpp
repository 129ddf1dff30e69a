// Kernels that read their neighbours, of which a GPU thread may run several rows. StencilTests.cs has them in C#.
#include <kernelbind/kernel.h>

using Image = kb::view<const int, 2>;
using Result = kb::view<int, 2>;

int around(Image image, kb::index<2> i) {
  return image.clamped(i[0] - 1, i[1]) ^ image.clamped(i[0] + 2, i[1]) ^ image.clamped(i[0], i[1] + 1);
}

KB_KERNEL void stencil(kb::index<2> i, Image image, Result out) { out[i] = around(image, i); }

KB_KERNEL void stencil_some(kb::index<2> i, Image image, Result out) {
  if (around(image, i) < 0) return;
  out[i] ^= static_cast<int>(i[0] * 7 + i[1]);
}

// Each row must start from the caller's `salt`.
KB_KERNEL void stencil_salted(kb::index<2> i, Image image, Result out, int salt) {
  salt ^= around(image, i);
  out[i] = salt;
}

KB_KERNEL void stencil_twice(kb::index<2> i, Image image, Result first, Result second) {
  first[i] = around(image, i);
  second[i] ^= 1;
  first[i] ^= second[i] >> 1;
}

// The range is larger than `out`, whose other elements do not exist.
KB_KERNEL void stencil_inside(kb::index<2> i, Image image, Result out) {
  kb::over(image.shape());
  if (i[0] < out.extent(0) && i[1] < out.extent(1)) out[i] ^= around(image, i);
}

KB_KERNEL void look_up(kb::index<2> i, kb::view<const uint8_t, 2> keys, kb::view<const int> table, Result out) {
  kb::require(table.size() == 256);
  out[i] = table[keys[i]];
}

struct Gradient {
  int across;
  int down;
  int16_t kept;
};

KB_KERNEL void gradients(kb::index<2> i, Image image, kb::view<Gradient, 2> out) {
  out[i].across = image.clamped(i[0], i[1] + 1);
  out[i].down = image.clamped(i[0] + 1, i[1]);
}
