#include <kernelbind/kernel.h>

/// Multiplies two matrices. The body runs once for each element of the product.
KB_KERNEL void multiply(kb::index<2> i, kb::view<const float, 2> a, kb::view<const float, 2> b,
                        kb::view<float, 2> product) {
  kb::require(a.extent(1) == b.extent(0));
  kb::require(product.extent(0) == a.extent(0) && product.extent(1) == b.extent(1));

  float sum = 0;
  for (int64_t k = 0; k < a.extent(1); ++k) sum += a(i[0], k) * b(k, i[1]);
  product[i] = sum;
}
