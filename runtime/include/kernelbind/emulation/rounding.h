// Conversions and sums in each of CUDA's rounding modes, without touching the CPU's own mode.
#pragma once

#include <kernelbind/emulation/scalar.h>

#include <cmath>

namespace kb::inline KB_BACKEND::detail::emulation {

// CUDA's four suffixes, and rounding to odd: a result rounded that way can be rounded again, to a type at least two
// bits shorter, as if it were still exact.
enum class rounding { rn, rz, ru, rd, odd };

// Turns the bits of a result that was rounded to nearest into those that Mode would give. `overshot` says that its
// magnitude is above the exact one. Adding 1 to a float's bits gives the next magnitude up.
template <rounding Mode, class Bits>
constexpr Bits from_nearest(Bits nearest, bool inexact, bool overshot) {
  if constexpr (Mode == rounding::rn) return nearest;
  const bool negative = (nearest >> (8 * sizeof(Bits) - 1)) != 0;
  const Bits truncated = static_cast<Bits>(nearest - overshot);
  if constexpr (Mode == rounding::ru) return static_cast<Bits>(truncated + (inexact & !negative));
  if constexpr (Mode == rounding::rd) return static_cast<Bits>(truncated + (inexact & negative));
  if constexpr (Mode == rounding::odd) return static_cast<Bits>(truncated | static_cast<Bits>(inexact));
  return truncated;
}

template <rounding Mode>
inline float to_float(double x) {
  const float nearest = static_cast<float>(x);
  const double got = std::fabs(static_cast<double>(nearest)), wanted = std::fabs(x);
  return reinterpret<float>(from_nearest<Mode>(bits_of(nearest), (got < wanted) | (got > wanted), got > wanted));
}

template <rounding Mode>
inline double sum(double a, double b) {
  // Rounding down would fit the general case, but for the sign of an exact zero, which must be negative.
  if constexpr (Mode == rounding::rd) return -sum<rounding::ru>(-a, -b);
  const bool ordered = std::fabs(a) >= std::fabs(b);
  const double large = ordered ? a : b, small = ordered ? b : a;
  const double nearest = large + small;
  // The rounding error, exactly (Dekker's Fast2Sum). After an overflow it is infinite, and with an infinite operand it
  // is NaN.
  const double error = small - (nearest - large);
  const double shortfall = nearest < 0 ? -error : error;
  return reinterpret<double>(from_nearest<Mode>(bits_of(nearest), (error < 0) | (error > 0), shortfall < 0));
}

template <rounding Mode, class Integer>
inline double to_double(Integer n) {
  if constexpr (sizeof(Integer) < 8 || Mode == rounding::rn) {
    return static_cast<double>(n);
  } else {
    const Integer low = n & 0xffffffff;
    return sum<Mode>(static_cast<double>(n - low), static_cast<double>(low));
  }
}

// Converts as a GPU does. A value out of range saturates. NaN gives zero, or just the top bit if either type is 64 bits
// wide.
template <class Integer, rounding Mode, class F>
inline Integer to_integer(F x) {
  using limits = std::numeric_limits<Integer>;
  constexpr F lowest = static_cast<F>(limits::lowest());
  constexpr F past_highest = static_cast<F>(1ULL << (limits::digits - 1)) * 2;
  constexpr Integer highest = static_cast<Integer>(~limits::lowest());
  constexpr Integer top_bit = static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1));
  constexpr Integer for_nan = sizeof(F) == 8 || sizeof(Integer) == 8 ? top_bit : 0;

  if constexpr (Mode == rounding::rn) x = std::rint(x);
  if constexpr (Mode == rounding::ru) x = std::ceil(x);
  if constexpr (Mode == rounding::rd) x = std::floor(x);
  const F raised = x > lowest ? x : lowest;
  const Integer converted = static_cast<Integer>(raised < past_highest ? raised : 0);
  const Integer saturated = raised < past_highest ? converted : highest;
  return is_nan(x) ? for_nan : saturated;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation
