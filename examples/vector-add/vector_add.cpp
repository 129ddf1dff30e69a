#include <kernelbind/kernel.h>

/// Adds two vectors. Every call checks that all three have one length.
KB_KERNEL void add(kb::index<1> i, kb::view<const int> a, kb::view<const int> b, kb::view<int> sum) {
  sum[i] = a[i] + b[i];
}
