// The atomics that CUDA lacks: sums of every 64-bit integer, and the extremes of floats. They are made of CUDA's own,
// so every compiler gets the same ones.
#pragma once

#include <kernelbind/detail/fallback_argument.h>
#include <kernelbind/detail/lanes.h>
#include <kernelbind/emulation/vocabulary.h>

#include <type_traits>

#if KB_NVCC
#define KB_ATOMIC_FUNCTION __device__ inline
#else
#define KB_ATOMIC_FUNCTION KB_DEVICE_ONLY inline
#endif

namespace kb::inline KB_BACKEND::detail::atomics {

// The unsigned integer of T's size that CUDA has atomics for.
template <class T>
using word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

KB_ATOMIC_FUNCTION unsigned bits_of(float value) { return __float_as_uint(value); }
KB_ATOMIC_FUNCTION unsigned long long bits_of(double value) {
  return static_cast<unsigned long long>(__double_as_longlong(value));
}
KB_ATOMIC_FUNCTION float real_of(unsigned bits) { return __uint_as_float(bits); }
KB_ATOMIC_FUNCTION double real_of(unsigned long long bits) {
  return __longlong_as_double(static_cast<long long>(bits));
}

// atomicMax if Greater, and otherwise atomicMin. Scope has the integer atomics of one scope.
//
// The bits of a positive float rise with it as a signed integer's do, and those of a negative one fall with it as an
// unsigned integer's do. So one integer atomic does the work, and puts -0 before +0. Only a stored NaN that outranks
// the value in that order needs a second step, which replaces it.
template <class Scope, bool Greater, class Real>
KB_LANE_BY_LANE KB_ATOMIC_FUNCTION Real keep_extreme(Real* address, Real value) {
  using Bits = word<Real>;
  using Signed = std::make_signed_t<Bits>;
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  constexpr auto kInfinity = static_cast<Bits>(sizeof(Bits) == 4 ? 0x7F800000ULL : 0x7FF0000000000000ULL);
  Bits* const cell = reinterpret_cast<Bits*>(address);
  const Bits bits = bits_of(value);
  // No unsigned number is below 0, so this only reads.
  if ((bits & ~kSign) > kInfinity) return real_of(Scope::template keep<true>(cell, Bits{0}));
  for (;;) {
    const Bits old = (bits & kSign) != 0 ? Scope::template keep<!Greater>(cell, bits)
                                         : static_cast<Bits>(Scope::template keep<Greater>(
                                               reinterpret_cast<Signed*>(cell), static_cast<Signed>(bits)));
    const bool is_nan_left = (old & ~kSign) > kInfinity && ((old & kSign) == 0) == Greater;
    if (!is_nan_left || Scope::swap(cell, old, bits) == old) return real_of(old);
  }
}

}  // namespace kb::inline KB_BACKEND::detail::atomics

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KB_FALLBACK(name, T)                     \
  template <int&... NeverGiven, class Value = T> \
  KB_ATOMIC_FUNCTION T name(kb::detail::fallback_argument<T*> address, kb::detail::fallback_argument<T> value)

#define KB_WIDE_SUM(scope, T)                                                                                        \
  KB_FALLBACK(atomicAdd##scope, T) {                                                                                 \
    using Bits = kb::detail::atomics::word<Value>;                                                                   \
    return static_cast<T>(atomicAdd##scope(reinterpret_cast<Bits*>(address.value), static_cast<Bits>(value.value))); \
  }

#define KB_EXTREMES(scope, T)                                                                                          \
  KB_FALLBACK(atomicMin##scope, T) {                                                                                   \
    return kb::detail::atomics::keep_extreme<kb::detail::atomics::integer_atomics##scope, false, Value>(address.value, \
                                                                                                        value.value);  \
  }                                                                                                                    \
  KB_FALLBACK(atomicMax##scope, T) {                                                                                   \
    return kb::detail::atomics::keep_extreme<kb::detail::atomics::integer_atomics##scope, true, Value>(address.value,  \
                                                                                                       value.value);   \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define KB_MORE_ATOMICS(scope)                                                                  \
  namespace kb::inline KB_BACKEND::detail::atomics {                                            \
  struct integer_atomics##scope {                                                               \
    template <bool Greater, class T>                                                            \
    KB_ATOMIC_FUNCTION static T keep(T* address, T value) {                                     \
      return Greater ? ::atomicMax##scope(address, value) : ::atomicMin##scope(address, value); \
    }                                                                                           \
    template <class T>                                                                          \
    KB_ATOMIC_FUNCTION static T swap(T* address, T expected, T value) {                         \
      return ::atomicCAS##scope(address, expected, value);                                      \
    }                                                                                           \
  };                                                                                            \
  }                                                                                             \
  KB_WIDE_SUM(scope, long long)                                                                 \
  KB_WIDE_SUM(scope, long)                                                                      \
  KB_WIDE_SUM(scope, unsigned long)                                                             \
  KB_EXTREMES(scope, float)                                                                     \
  KB_EXTREMES(scope, double)

KB_MORE_ATOMICS()
// Before compute capability 6.0, nvcc has no other scope.
#if !KB_NVCC || KB_CLANG_CUDA || !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
KB_MORE_ATOMICS(_block)
KB_MORE_ATOMICS(_system)
#endif

#undef KB_MORE_ATOMICS
#undef KB_EXTREMES
#undef KB_WIDE_SUM
#undef KB_FALLBACK
#undef KB_ATOMIC_FUNCTION
