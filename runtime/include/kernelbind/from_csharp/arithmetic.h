// C#'s arithmetic, where C++'s is undefined or differs. Both operands of a function have one type.
#pragma once

#include <kernelbind/from_csharp/faults.h>

#include <cmath>
#include <limits>

namespace kb::inline KB_BACKEND::cs {

// The type in which arithmetic on an integer wraps.
template <class T>
using wrapping = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr T least = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T greatest = std::numeric_limits<T>::max();

template <class T>
KB_INLINE constexpr bool is_negative([[maybe_unused]] T x) {
  if constexpr (std::is_signed_v<T>) return x < 0;
  return false;
}

template <class T>
KB_INLINE constexpr T add(T a, T b) {
  return static_cast<T>(static_cast<wrapping<T>>(a) + static_cast<wrapping<T>>(b));
}

template <class T>
KB_INLINE constexpr T sub(T a, T b) {
  return static_cast<T>(static_cast<wrapping<T>>(a) - static_cast<wrapping<T>>(b));
}

template <class T>
KB_INLINE constexpr T mul(T a, T b) {
  return static_cast<T>(static_cast<wrapping<T>>(a) * static_cast<wrapping<T>>(b));
}

// A coordinate or a size that is known to be from 0 to Most. The optimiser can then see that sums with it do not wrap.
template <std::int64_t Most>
KB_INLINE int at_most(std::int64_t value) {
#if KB_LANES
  __builtin_assume(static_cast<std::uint64_t>(value) <= Most);
#endif
  return static_cast<int>(value);
}

// The exact sum of two ints, wrapped as C# wraps it. Where a compiler sees that the sum is in range it drops the
// comparisons, and then finds the loads that a stencil's rows share. A cast would hide them.
KB_INLINE constexpr std::int64_t wrap_by_comparing(std::int64_t sum) {
  constexpr std::int64_t period = std::int64_t{1} << 32;
  if (sum > greatest<int>) return sum - period;
  return sum < least<int> ? sum + period : sum;
}

// An int coordinate plus an offset. Only a GPU's compiler knows the range of the coordinate, from the narrow launch.
KB_INLINE constexpr std::int64_t beside(std::int64_t coordinate, std::int64_t offset) {
#ifdef __CUDA_ARCH__
  return wrap_by_comparing(coordinate + offset);
#else
  return static_cast<int>(coordinate + offset);
#endif
}

// As `beside`, in a kernel that requires each of its counts to be at most KB_NARROW_LIMIT.
KB_INLINE std::int64_t beside_narrow(std::int64_t coordinate, std::int64_t offset) {
  at_most<KB_NARROW_LIMIT>(coordinate);
  return KB_LANES ? wrap_by_comparing(coordinate + offset) : beside(coordinate, offset);
}

// The divisor to use in place of `b`, which is 1 where C# would throw. Narrow types are divided as ints.
template <class T>
KB_INLINE T safe_divisor(T a, T b, const char* file, int line) {
  const bool overflows = std::is_signed_v<T> && sizeof(T) >= 4 && a == least<T> && b == static_cast<T>(-1);
  fail_if(b == 0, KB_FAULT_DIVISION, file, line);
  fail_if(overflows, KB_FAULT_OVERFLOW, file, line);
  // Neither a GPU nor the built-in compiler's code traps, and a divisor that all threads share is faster left so.
  // With checks it must change, or the optimiser could take it for granted that they pass.
  return (KB_CHECKS || (!KB_NVCC && !KB_LANES)) && (b == 0 || overflows) ? T{1} : b;
}

template <class T>
KB_INLINE T div(T a, T b, KB_CS_SITE) {
  return static_cast<T>(a / safe_divisor(a, b, file, line));
}

template <class T>
KB_INLINE T rem(T a, T b, KB_CS_SITE) {
  return static_cast<T>(a % safe_divisor(a, b, file, line));
}

template <class T>
KB_INLINE T checked_add(T a, T b, KB_CS_SITE) {
  const T sum = add(a, b);
  fail_if((sum < a) != is_negative(b), KB_FAULT_OVERFLOW, file, line);
  return sum;
}

template <class T>
KB_INLINE T checked_sub(T a, T b, KB_CS_SITE) {
  const T difference = sub(a, b);
  fail_if((difference > a) != is_negative(b), KB_FAULT_OVERFLOW, file, line);
  return difference;
}

template <class T>
KB_INLINE T checked_mul(T a, T b, KB_CS_SITE) {
  const T product = mul(a, b);
  const bool negates = std::is_signed_v<T> && a == static_cast<T>(-1);
  fail_if(negates ? b == least<T> : a != 0 && product / a != b, KB_FAULT_OVERFLOW, file, line);
  return product;
}

// Whether the integer type To holds a number, less its fraction.
template <class To, class From>
KB_INLINE constexpr bool fits(From x) {
  if constexpr (std::is_floating_point_v<From>) {
    // A power of two, which both formats hold exactly.
    constexpr From end = static_cast<From>(greatest<To> / 2 + 1) * 2;  // NOLINT(bugprone-integer-division)
    return x < end && (x >= static_cast<From>(least<To>) || x > static_cast<From>(least<To>) - 1);
  } else {
    return static_cast<From>(static_cast<To>(x)) == x && is_negative(static_cast<To>(x)) == is_negative(x);
  }
}

// The value of the integer type To that is nearest to a number, less its fraction. NaN gives 0.
template <class To, class From>
KB_INLINE To saturate(From x) {
#if KB_NVCC && defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, int>) return __float2int_rz(x);
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, unsigned>) return __float2uint_rz(x);
#endif
  return fits<To>(x) ? static_cast<To>(x) : x > 0 ? greatest<To> : is_negative(x) ? least<To> : To{0};
}

// A cast from floating point to an integer. For a narrow type, .NET saturates to an int and drops the upper bits.
template <class To, class From>
KB_INLINE To to_integer(From x) {
  return static_cast<To>(saturate<std::conditional_t<sizeof(To) < 4, int, To>>(x));
}

template <class To, class From>
KB_INLINE To checked_cast(From x, KB_CS_SITE) {
  fail_if(!fits<To>(x), KB_FAULT_OVERFLOW, file, line);
  if constexpr (std::is_floating_point_v<From>) return to_integer<To>(x);
  return static_cast<To>(x);
}

// The same bits, as another type of their size.
template <class To, class From>
KB_INLINE constexpr To same_bits(From x) {
  return __builtin_bit_cast(To, x);
}

// The lesser of two reals, where a NaN loses and -0 is below +0. A GPU's instruction does that, but C++'s fmin may give
// either zero. Equal numbers differ at most in their signs, so joining their bits chooses one without a branch.
template <class T>
KB_INLINE T min_number(T x, T y) {
#ifdef __CUDA_ARCH__
  return std::fmin(x, y);
#else
  const T joined = same_bits<T>(same_bits<wrapping<T>>(x) | same_bits<wrapping<T>>(y));
  const T lesser = x < y ? x : y;
  const T number = y != y ? x : lesser;
  return x == y ? joined : number;
#endif
}

template <class T>
KB_INLINE T max_number(T x, T y) {
#ifdef __CUDA_ARCH__
  return std::fmax(x, y);
#else
  const T joined = same_bits<T>(same_bits<wrapping<T>>(x) & same_bits<wrapping<T>>(y));
  const T greater = x > y ? x : y;
  const T number = y != y ? x : greater;
  return x == y ? joined : number;
#endif
}

}  // namespace kb::inline KB_BACKEND::cs
