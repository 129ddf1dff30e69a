// Arithmetic on the float, double, int and uint vectors of two to four elements, for both back ends.
//
// kernel.h leaves this out because existing CUDA code brings its own. The vector functions are templates, so an
// ordinary overload of the user's wins over them.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/detail/vector_conversions.h>
#include <kernelbind/emulation/vocabulary.h>

#include <cmath>
#include <type_traits>

namespace kb::inline KB_BACKEND::detail::vectors {

// How many elements V has, or 0 if it is not one of the vectors that this header supports.
template <class V>
inline constexpr int width = 0;

#define KB_WIDTHS(stem)                    \
  template <>                              \
  inline constexpr int width<stem##2> = 2; \
  template <>                              \
  inline constexpr int width<stem##3> = 3; \
  template <>                              \
  inline constexpr int width<stem##4> = 4;

KB_WIDTHS(float)
KB_WIDTHS(int)
KB_WIDTHS(uint)
// CUDA 13 deprecates double4 for two types that name their alignment.
#ifdef __NV_SILENCE_DEPRECATION_BEGIN
__NV_SILENCE_DEPRECATION_BEGIN
KB_WIDTHS(double)
__NV_SILENCE_DEPRECATION_END
#else
KB_WIDTHS(double)
#endif
#if !KB_NVCC || __CUDACC_VER_MAJOR__ >= 13
template <>
inline constexpr int width<double4_16a> = 4;
template <>
inline constexpr int width<double4_32a> = 4;
#endif
#undef KB_WIDTHS

template <class V>
using element = decltype(V::x);

template <class V>
concept any = width<V> != 0;
template <class V>
concept real = any<V> && std::is_floating_point_v<element<V>>;
template <class V>
concept integer = any<V> && std::is_integral_v<element<V>>;
template <class V>
concept with_sign = any<V> && std::is_signed_v<element<V>>;

// What a V can be combined with: another V, or a scalar that applies to every element. int2 * 0.5f is refused, because
// it would multiply by 0.
template <class T, class V>
concept operand = std::is_same_v<T, V> || (real<V> && std::is_convertible_v<T, double>) ||
                  (integer<V> && (std::is_integral_v<T> || std::is_enum_v<T>) && std::is_convertible_v<T, int>);

// An operand as a V: a scalar is repeated in every element.
template <class V, class T>
KB_INLINE V spread(T value) {
  if constexpr (std::is_same_v<T, V>) {
    return value;
  } else {
    const element<V> e = static_cast<element<V>>(value);
    if constexpr (width<V> == 2)
      return {e, e};
    else if constexpr (width<V> == 3)
      return {e, e, e};
    else
      return {e, e, e, e};
  }
}

// Applies a function to the corresponding elements of its operands.
template <class V, class Function, class... Operands>
KB_INLINE V each(Function f, Operands... operands) {
  V result{};
  result.x = f(spread<V>(operands).x...);
  result.y = f(spread<V>(operands).y...);
  if constexpr (width<V> > 2) result.z = f(spread<V>(operands).z...);
  if constexpr (width<V> > 3) result.w = f(spread<V>(operands).w...);
  return result;
}

}  // namespace kb::inline KB_BACKEND::detail::vectors

// NOLINTBEGIN(bugprone-macro-parentheses): kind is a concept and op is an operator.
#define KB_UNARY(kind, name, result)                                                                  \
  template <kb::detail::vectors::kind V>                                                              \
  KB_INLINE V name(V v) {                                                                             \
    return kb::detail::vectors::each<V>([](kb::detail::vectors::element<V> x) { return result; }, v); \
  }

#define KB_BINARY(kind, name, result)                                                                              \
  template <kb::detail::vectors::kind V, kb::detail::vectors::operand<V> T>                                        \
  KB_INLINE V name(V left, T right) {                                                                              \
    return kb::detail::vectors::each<V>(                                                                           \
        [](kb::detail::vectors::element<V> a, kb::detail::vectors::element<V> b) { return result; }, left, right); \
  }                                                                                                                \
  template <kb::detail::vectors::kind V, kb::detail::vectors::operand<V> T>                                        \
    requires(!kb::detail::vectors::any<T>)                                                                         \
  KB_INLINE V name(T left, V right) {                                                                              \
    return name(kb::detail::vectors::spread<V>(left), right);                                                      \
  }

#define KB_OPERATOR(kind, op)                                               \
  KB_BINARY(kind, operator op, a op b)                                      \
  template <kb::detail::vectors::kind V, kb::detail::vectors::operand<V> T> \
  KB_INLINE V& operator op## = (V & left, T right) {                        \
    return left = left op right;                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

KB_OPERATOR(any, +)
KB_OPERATOR(any, -)
KB_OPERATOR(any, *)
KB_OPERATOR(any, /)
KB_OPERATOR(integer, %)
KB_OPERATOR(integer, &)
KB_OPERATOR(integer, |)
KB_OPERATOR(integer, ^)
KB_OPERATOR(integer, <<)
KB_OPERATOR(integer, >>)
KB_UNARY(any, operator+, x)
KB_UNARY(with_sign, operator-, -x)
KB_UNARY(integer, operator~, ~x)

KB_BINARY(any, min, ::min(a, b))
KB_BINARY(any, max, ::max(a, b))
KB_UNARY(with_sign, abs, std::abs(x))
KB_UNARY(real, fabs, std::fabs(x))
KB_UNARY(real, floor, std::floor(x))
KB_UNARY(real, ceil, std::ceil(x))
KB_UNARY(real, round, std::round(x))
KB_UNARY(real, trunc, std::trunc(x))
KB_UNARY(real, frac, x - std::floor(x))
KB_UNARY(real, sqrt, std::sqrt(x))
KB_UNARY(real, exp, std::exp(x))
KB_UNARY(real, log, std::log(x))
KB_BINARY(real, pow, std::pow(a, b))
KB_BINARY(real, fmod, std::fmod(a, b))

#undef KB_OPERATOR
#undef KB_BINARY
#undef KB_UNARY

/// Whether all elements are equal. C++20 derives != from it.
template <kb::detail::vectors::any V>
KB_INLINE bool operator==(V a, V b) {
  bool equal = a.x == b.x && a.y == b.y;
  if constexpr (kb::detail::vectors::width<V> > 2) equal = equal && a.z == b.z;
  if constexpr (kb::detail::vectors::width<V> > 3) equal = equal && a.w == b.w;
  return equal;
}

template <kb::detail::vectors::any V>
KB_INLINE kb::detail::vectors::element<V> dot(V a, V b) {
  kb::detail::vectors::element<V> sum = a.x * b.x + a.y * b.y;
  if constexpr (kb::detail::vectors::width<V> > 2) sum += a.z * b.z;
  if constexpr (kb::detail::vectors::width<V> > 3) sum += a.w * b.w;
  return sum;
}

template <kb::detail::vectors::with_sign V>
  requires(kb::detail::vectors::width<V> == 3)
KB_INLINE V cross(V a, V b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <kb::detail::vectors::real V>
KB_INLINE kb::detail::vectors::element<V> length(V v) {
  return std::sqrt(dot(v, v));
}

template <kb::detail::vectors::real V>
KB_INLINE kb::detail::vectors::element<V> distance(V a, V b) {
  return length(a - b);
}

/// The unit vector along v. A zero vector gives NaNs.
template <kb::detail::vectors::real V>
KB_INLINE V normalize(V v) {
  return v * rsqrt(dot(v, v));
}

/// Mirrors a direction in the surface that has this unit normal.
template <kb::detail::vectors::real V>
KB_INLINE V reflect(V direction, V normal) {
  return direction - 2 * dot(direction, normal) * normal;
}

// Scalars use the standard's lerp, which some <math.h> make global anyway.
using std::lerp;

template <kb::detail::vectors::real V, kb::detail::vectors::operand<V> T>
KB_INLINE V lerp(V from, V to, T t) {
  return from + (to - from) * t;
}

/// Limits a value, or each element, to [low, high]. NaN gives low.
template <kb::detail::vectors::any V, kb::detail::vectors::operand<V> Low, kb::detail::vectors::operand<V> High>
KB_INLINE V clamp(V v, Low low, High high) {
  return min(max(v, low), high);
}

// After `using namespace std`, overload resolution would prefer std::min, std::max and std::clamp to the general forms
// above. These overloads are a better match still.
template <kb::detail::vectors::any V>
KB_INLINE V min(const V& a, const V& b) {
  return ::min<V, V>(a, b);
}
template <kb::detail::vectors::any V>
KB_INLINE V max(const V& a, const V& b) {
  return ::max<V, V>(a, b);
}
template <kb::detail::vectors::any V>
KB_INLINE V clamp(const V& v, const V& low, const V& high) {
  return min(max(v, low), high);
}
KB_INLINE float clamp(float x, float low, float high) { return min(max(x, low), high); }
KB_INLINE double clamp(double x, double low, double high) { return min(max(x, low), high); }
KB_INLINE int clamp(int x, int low, int high) { return min(max(x, low), high); }
KB_INLINE unsigned clamp(unsigned x, unsigned low, unsigned high) { return min(max(x, low), high); }

/// Limits each element to [0, 1]. NaN gives 0.
template <kb::detail::vectors::real V>
KB_INLINE V saturate(V v) {
  return clamp(v, 0, 1);
}
