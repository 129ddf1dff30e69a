// Every 16-bit float, and every rounding boundary between two of them, against a table built from the definition.
//
// RUN: %cxx -std=c++20 %includes -Wall -Wextra -Werror -O2 -ffp-contract=fast %s -o %t
// RUN: %t

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <vector>

#include "Inputs/check.h"

// The finite magnitudes in order, then the power of two that infinity replaces. A value's index is its encoding.
struct reference {
  std::vector<double> values;

  reference(int fraction_bits, int bias) {
    const int one = 1 << fraction_bits;
    for (int bits = 0; bits <= (2 * bias + 1) * one; ++bits) {
      const int exponent = bits / one, fraction = bits % one;
      values.push_back(std::ldexp(exponent ? one + fraction : fraction, std::max(exponent, 1) - bias - fraction_bits));
    }
  }

  float decode(std::size_t bits) const {
    const std::size_t index = bits & 0x7fff, infinite = values.size() - 1;
    if (index > infinite) return NAN;
    const float magnitude = index == infinite ? INFINITY : static_cast<float>(values[index]);
    return bits & 0x8000 ? -magnitude : magnitude;
  }

  float nearest(long double x) const {
    if (!std::isfinite(x) || x == 0) return static_cast<float>(x);
    const long double magnitude = std::fabs(x);
    const std::size_t above = std::lower_bound(values.begin(), values.end() - 1, magnitude) - values.begin();
    const double middle = (values[above - 1] + values[above]) / 2;
    const bool up = magnitude > middle || (magnitude == middle && above % 2 == 0);
    return decode((up ? above : above - 1) | (x < 0 ? 0x8000 : 0));
  }
};

template <class Half>
Half from_bits(std::uint64_t bits) {
  return std::bit_cast<Half>(static_cast<std::uint16_t>(bits));
}

template <class Half>
void check_conversions(const reference& format) {
  static_assert(std::is_trivially_copyable_v<Half> && std::is_trivially_default_constructible_v<Half>);
  for (unsigned bits = 0; bits < 65536; ++bits) {
    const float value = format.decode(bits);
    CHECK_EQUAL(float(from_bits<Half>(bits)), value, bits);
    CHECK_EQUAL(std::bit_cast<std::uint16_t>(Half(value)), std::isnan(value) ? 0x7fff : bits, bits);
  }
  for (std::size_t i = 1; i < format.values.size(); ++i) {
    for (const double sign : {1, -1}) {
      const double tie = sign * (format.values[i - 1] + format.values[i]) / 2;
      const float narrow = static_cast<float>(tie);
      for (const double x : {std::nextafter(tie, 0.0), tie, std::nextafter(tie, 2 * tie)}) {
        CHECK_EQUAL(float(Half(x)), format.nearest(x), x);
      }
      for (const float x : {std::nextafter(narrow, 0.0f), narrow, std::nextafter(narrow, 2 * narrow)}) {
        CHECK_EQUAL(float(Half(x)), format.nearest(x), x);
      }
    }
  }
  for (int i = 0; i < 100000; ++i) {
    const std::uint64_t n = random_integer();
    CHECK_EQUAL(float(Half(n)), format.nearest(n), n);
    CHECK_EQUAL(float(Half(std::int64_t(n))), format.nearest(std::int64_t(n)), n);
    CHECK_EQUAL(float(Half(int(n))), format.nearest(int(n)), n);
  }
}

template <class Half>
void check_arithmetic(const reference& format) {
  for (unsigned i = 0; i < 8 * 65536; ++i) {
    const Half a = from_bits<Half>(i), b = from_bits<Half>(random_bits()), c = from_bits<Half>(random_bits());
    const long double x = float(a), y = float(b), z = float(c);
    CHECK_EQUAL(float(a + b), format.nearest(x + y), x, y);
    CHECK_EQUAL(float(a - b), format.nearest(x - y), x, y);
    CHECK_EQUAL(float(a * b), format.nearest(x * y), x, y);
    CHECK_EQUAL(float(a / b), format.nearest(x / y), x, y);
    CHECK_EQUAL(float(hsqrt(a)), format.nearest(std::sqrt(x)), x);
    if constexpr (std::is_same_v<Half, __half>) CHECK_EQUAL(float(__hfma(a, b, c)), format.nearest(x * y + z), x, y, z);
  }
}

int main() {
  const reference binary16(10, 15), bfloat16(7, 127);
  check_conversions<__half>(binary16);
  check_conversions<__nv_bfloat16>(bfloat16);
  check_arithmetic<__half>(binary16);
  check_arithmetic<__nv_bfloat16>(bfloat16);
  // The product is a tie, and the addend that breaks it is lost in float.
  CHECK_EQUAL(float(__hfma(3.0f, 683.0f, 0x1p-24f)), 2050);
  return failures != 0;
}
