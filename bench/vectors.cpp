// Kernels that work on a row of numbers for each index.
#include <kernelbind/kernel.h>

/// Multiplies each row by a query.
KB_KERNEL void dots(kb::index<1> i, kb::view<const float, 2> rows, kb::view<const float> query,
                    kb::view<float> products) {
  products[i] = kb::dot(rows.row(i), query);
}
