// The intrinsics that name a rounding mode, against the CPU's own arithmetic in that mode.
//
// RUN: %cxx -std=c++20 %includes -Wall -Wextra -Werror -O2 -march=native -ffp-contract=fast %s -o %t
// RUN: %t
// RUN: %clangxx -std=c++20 %includes -Wall -Wextra -Werror -O2 -march=native -ffp-contract=fast %s -o %t
// RUN: %t

#include <cuda_runtime.h>

#include <cfenv>
#include <limits>

#include "Inputs/check.h"

// The operands are volatile too, which keeps the operation between the two changes of mode.
template <class Function>
auto in_mode(int mode, Function function) {
  std::fesetround(mode);
  const volatile auto result = function();
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class F>
F random_number() {
  using limits = std::numeric_limits<F>;
  const F edges[] = {0, 1, 0.5, 0x1p31, 0x1p32, 0x1p63, 0x1p64, limits::max(), limits::denorm_min(), INFINITY, NAN};
  const F sign = random_bits() % 2 ? 1 : -1;
  switch (random_bits() % 4) {
    case 0:
      return sign * edges[random_bits() % (sizeof edges / sizeof(F))];
    case 1:
      return sign * static_cast<F>(random_integer()) / 4;
    case 2:
      return static_cast<F>(random_between(-4, 4));
    default:
      return std::bit_cast<F>(static_cast<std::conditional_t<sizeof(F) == 4, unsigned, std::uint64_t>>(random_bits()));
  }
}

template <class Integer>
Integer saturated(long double x, std::uint64_t for_nan) {
  using limits = std::numeric_limits<Integer>;
  if (std::isnan(x)) return static_cast<Integer>(for_nan);
  return x <= limits::min() ? limits::min() : x >= limits::max() ? limits::max() : static_cast<Integer>(x);
}

#define ROUNDS(actual, expected) CHECK_EQUAL(actual, in_mode(mode, [&] { return expected; }), a, b, c, x, y, n)

#define TO_INTEGER(suffix, name, Integer, float_nan, double_nan)                   \
  ROUNDS(__float2##name##_##suffix(a), saturated<Integer>(rintl(a), float_nan));   \
  ROUNDS(__double2##name##_##suffix(x), saturated<Integer>(rintl(x), double_nan)); \
  ROUNDS(__##name##2float_##suffix(static_cast<Integer>(n)), exactly<float>(static_cast<Integer>(n)))

// Through long double, as compilers convert unsigned integers in ways that assume the default mode.
template <class F>
F exactly(long double n) {
  const volatile long double held = n;
  return static_cast<F>(held);
}

#define CHECK_MODE(suffix, hardware_mode)                                                                    \
  for (int i = 0, mode = hardware_mode; i < 50000; ++i) {                                                    \
    const volatile float a = random_number<float>(), b = random_number<float>(), c = random_number<float>(); \
    const volatile double x = random_number<double>(), y = random_number<double>();                          \
    const volatile std::uint64_t n = random_integer();                                                       \
    ROUNDS(__fadd_##suffix(a, b), a + b);                                                                    \
    ROUNDS(__fsub_##suffix(a, b), a - b);                                                                    \
    ROUNDS(__fmul_##suffix(a, b), a * b);                                                                    \
    ROUNDS(__fdiv_##suffix(a, b), a / b);                                                                    \
    ROUNDS(__frcp_##suffix(a), 1 / a);                                                                       \
    ROUNDS(__fsqrt_##suffix(a), std::sqrt(a));                                                               \
    ROUNDS(__fmaf_##suffix(a, b, c), std::fma(a, b, c));                                                     \
    ROUNDS(__dadd_##suffix(x, y), x + y);                                                                    \
    ROUNDS(__dsub_##suffix(x, y), x - y);                                                                    \
    ROUNDS(__double2float_##suffix(x), float(x));                                                            \
    ROUNDS(__ll2double_##suffix(std::int64_t(n)), exactly<double>(std::int64_t(n)));                         \
    ROUNDS(__ull2double_##suffix(n), exactly<double>(n));                                                    \
    TO_INTEGER(suffix, int, int, 0, 1U << 31);                                                               \
    TO_INTEGER(suffix, uint, unsigned, 0, 1U << 31);                                                         \
    TO_INTEGER(suffix, ll, long long, 1ULL << 63, 1ULL << 63);                                               \
    TO_INTEGER(suffix, ull, unsigned long long, 1ULL << 63, 1ULL << 63);                                     \
  }

// The square's last bit survives only in a fused multiply-add. The loop is for the vectoriser, which can fuse too.
void check_never_fused() {
  const volatile float seed = 1 + 0x1p-12f;
  float x[64], by_product[64], by_sum[64];
  for (float& element : x) element = seed;
  for (int i = 0; i < 64; ++i) by_product[i] = __fmul_rn(x[i], x[i]) - 1;
  for (float& element : x) element = seed;
  for (int i = 0; i < 64; ++i) by_sum[i] = __fadd_rn(x[i] * x[i], -1);
  for (int i = 0; i < 64; ++i) {
    CHECK_EQUAL(by_product[i], 0x1p-11f, i);
    CHECK_EQUAL(by_sum[i], 0x1p-11f, i);
  }
  CHECK_EQUAL(__fmaf_rn(seed, seed, -1), 0x1p-11f + 0x1p-24f);
}

int main() {
  CHECK_MODE(rn, FE_TONEAREST)
  CHECK_MODE(rz, FE_TOWARDZERO)
  CHECK_MODE(ru, FE_UPWARD)
  CHECK_MODE(rd, FE_DOWNWARD)
  check_never_fused();
  return failures != 0;
}
