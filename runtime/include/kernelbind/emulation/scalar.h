// Floating-point building blocks. They choose between values instead of branching, so that loops over them vectorise.
#pragma once

#include <kernelbind/detail/config.h>

#include <limits>
#include <type_traits>

namespace kb::inline KB_BACKEND::detail::emulation {

template <class T, class... Choices>
concept one_of = (std::is_same_v<T, Choices> || ...);

template <class To, class From>
constexpr To reinterpret(From x) {
  return __builtin_bit_cast(To, x);
}

template <class F>
using bits_type = std::conditional_t<sizeof(F) == 4, unsigned, unsigned long long>;

template <class F>
constexpr bits_type<F> bits_of(F x) {
  return reinterpret<bits_type<F>>(x);
}

template <class F>
inline constexpr F infinity = std::numeric_limits<F>::infinity();
template <class F>
inline constexpr F not_a_number = std::numeric_limits<F>::quiet_NaN();

template <class F>
constexpr bool is_nan(F x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

// The GPU's minimum and maximum: a NaN loses to a number, and -0 is less than +0.
template <class F>
constexpr F lesser(F a, F b) {
  KB_ON_GPU(return __builtin_elementwise_minnum(a, b));
  const F chosen = a < b || is_nan(b) ? a : b;
  return a == b ? reinterpret<F>(bits_of(a) | bits_of(b)) : chosen;
}

template <class F>
constexpr F greater(F a, F b) {
  KB_ON_GPU(return __builtin_elementwise_maxnum(a, b));
  const F chosen = a > b || is_nan(b) ? a : b;
  return a == b ? reinterpret<F>(bits_of(a) & bits_of(b)) : chosen;
}

// Clamps to [+0, 1]. NaN gives +0.
constexpr float saturate(float x) {
  const float positive = x > 0 ? x : 0;
  return positive < 1 ? positive : 1;
}

// Returns x, but keeps the compiler from fusing the product that made it into a multiply-add: compilers fuse only a
// product that has no other use, and the test for NaN is one. An empty asm would stop vectorisation, and GCC's
// vectoriser drops __builtin_assoc_barrier.
template <class F>
constexpr F unfused(F x) {
  return is_nan(x) ? not_a_number<F> : x;
}

// c0 + c1 x + c2 x^2 + ...
template <class F, class... Rest>
constexpr F polynomial([[maybe_unused]] F x, F c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return c0 + x * polynomial(x, rest...);
  }
}

}  // namespace kb::inline KB_BACKEND::detail::emulation
