#include <kernelbind/kernel.h>

// A helper needs no annotation: whatever a kernel calls is compiled for the device too.
int64_t integer_power(int64_t base, int exponent) {
  int64_t result = 1;
  for (int k = 0; k < exponent; ++k) result *= base;
  return result;
}

/// Raises each base to a power.
KB_KERNEL void raise_to(kb::index<1> i, kb::view<const int> bases, int exponent, kb::view<int64_t> powers) {
  kb::require(exponent >= 0);
  powers[i] = integer_power(bases[i], exponent);
}
