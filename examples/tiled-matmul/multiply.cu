#include <kernelbind/kernel.h>

#include "tiled_matmul.cu"

/// Sets c to the product of a and b.
KB_EXPORT void multiply(kb::view<const float, 2> a, kb::view<const float, 2> b, kb::view<float, 2> c) {
  kb::require(a.extent(1) == b.extent(0) && c.extent(0) == a.extent(0) && c.extent(1) == b.extent(1));
  kb::discard(c);
  dim3 grid(kb::blocks(c.extent(1), TILE), kb::blocks(c.extent(0), TILE));
  tiled_matmul<<<grid, dim3(TILE, TILE)>>>(a.data(), b.data(), c.data(), a.extent(0), a.extent(1), b.extent(1));
}
