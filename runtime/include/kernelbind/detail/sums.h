// kb::sum_of and kb::dot: the sums inside one index, whose terms may be added in any fixed order.
#pragma once

#include <kernelbind/detail/view.h>

#if KB_NVCC
#include <kernelbind/backend/cuda/dot.h>
#endif

namespace kb::inline KB_BACKEND {

// Argument-dependent lookup does not search this namespace, so a program's own dot of two views is still the only one
// that a plain call finds.
namespace detail::sums {

/// Adds up term(k) for each k from 0 up to `count`. The order depends on the count and the device alone.
template <class Term>
KB_INLINE KB_ANALYSED auto sum_of(std::int64_t count, Term term) {
  using number = decltype(term(count) + term(count));
  static_assert(std::is_arithmetic_v<number>, "the terms of kb::sum_of must be numbers");
  // Integers wrap, so that no order overflows where another would not.
  using total = typename std::conditional_t<std::is_integral_v<number>, std::make_unsigned<number>,
                                            std::type_identity<number>>::type;
  KB_LONG_LOOP(count);
  total result = 0;
  std::int64_t k = 0;
#if KB_NVCC
#pragma unroll 4
#elif KB_LANES
#pragma clang loop interleave_count(2)
#else
  // The system's compiler may not reorder a sum, but it can keep sixteen separate sums in a vector.
  if (count >= 16) {
    total parts[16] = {};
    for (; k + 16 <= count; k += 16) {
      for (int j = 0; j < 16; ++j) parts[j] += static_cast<total>(term(k + j));
    }
    for (int half = 8; half > 0; half /= 2) {
      for (int j = 0; j < half; ++j) parts[j] += parts[j + half];
    }
    result = parts[0];
  }
#endif
  for (; k < count; ++k) {
#if KB_LANES
#pragma clang fp reassociate(on)
#endif
    result += static_cast<total>(term(std::int64_t{k}));
  }
  return static_cast<number>(result);
}

/// Adds up the products of two views' elements, as kb::sum_of would. The views must have one length.
template <class A, class B>
KB_INLINE KB_ANALYSED auto dot(const view<A>& a, const view<B>& b KB_CALLER) {
  static_assert(std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, "kb::dot takes two views of numbers");
  const view<const A> left = a;
  const view<const B> right = b;
#if KB_CHECKS
  if (KB_RARELY(left.size() != right.size())) detail::report(KB_FAULT_ARGUMENT, {file, line});
#endif
  const std::int64_t count = left.size() < right.size() ? left.size() : right.size();
  const A* x = left.begin();
  const B* y = right.begin();
#if KB_NVCC && defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<const A, const B>) {
    if (detail::suits_teams(x, y, count)) return detail::dot_by_teams(x, y, static_cast<int>(count));
  }
#endif
  return sum_of(count, [x, y](std::int64_t k) { return x[k] * y[k]; });
}

}  // namespace detail::sums

using namespace detail::sums;

}  // namespace kb::inline KB_BACKEND
