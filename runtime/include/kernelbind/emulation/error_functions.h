// CUDA's additions to erf and erfc: the scaled and inverse forms, and the normal distribution.
#pragma once

#include <kernelbind/emulation/gaussian.h>
#include <kernelbind/emulation/scalar.h>

#include <math.h>

namespace kb::inline KB_BACKEND::detail::emulation {

inline constexpr double sqrt_two = 1.41421356237309504880;
inline constexpr double half_sqrt_pi = 0.88622692545275801365;

// exp(scale a^2) for a >= 0, without the error of rounding the square. gaussian.h explains the method.
inline double exp_of_square(double a, double scale) {
  const double bounded = a > 40 ? 40 : a;
  const double high = reinterpret<double>(bits_of(bounded) & 0xfffffffff8000000);
  return exp(scale * high * high) * exp(scale * (bounded - high) * (bounded + high));
}

inline double scaled_erfc(double x) {
  if (x < 25) return exp_of_square(fabs(x), 1.0) * erfc(x);
  // erfc is about to underflow, and its asymptotic series is now exact enough.
  return 0.5 / half_sqrt_pi / x * polynomial(-0.5 / (x * x), 1.0, 1.0, 3.0, 15.0, 105.0, 945.0, 10395.0, 135135.0);
}

// Solves erf(x) = y for |y| <= 1/2, by Newton's method from the start of the series.
inline double central_inverse(double y) {
  const double z = half_sqrt_pi * y;
  double x = z * polynomial(z * z, 1.0, 1 / 3.0, 7 / 30.0);
  for (int step = 0; step < 3 && y != 0; ++step) x -= (erf(x) - y) * half_sqrt_pi * exp(x * x);
  return x;
}

// Solves erfc(x) = p for p <= 1/2, by Newton's method on the logarithms. They are concave, so it cannot diverge.
inline double tail_inverse(double p) {
  if (p == 0) return infinity<double>;
  const double target = log(p);
  double x = sqrt(-target - log(1 - 1.5 * target) * 0.65);
  for (int step = 0; step < 4; ++step) {
    const double scaled = scaled_erfc(x);
    x += (log(scaled) - target - x * x) * half_sqrt_pi * scaled;
  }
  return x;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

inline double erfcx(double x) { return kb::detail::emulation::scaled_erfc(x); }

inline double erfinv(double y) {
  return fabs(y) <= 0.5 ? kb::detail::emulation::central_inverse(y)
                        : copysign(kb::detail::emulation::tail_inverse(1 - fabs(y)), y);
}

inline double erfcinv(double p) {
  if (p < 0.5) return kb::detail::emulation::tail_inverse(p);
  return p > 1.5 ? -kb::detail::emulation::tail_inverse(2 - p) : kb::detail::emulation::central_inverse(1 - p);
}

inline double normcdf(double x) {
  const double z = -x / kb::detail::emulation::sqrt_two;
  // Far out, erfc would magnify the rounding of z.
  return x < -1 ? erfcx(z) / 2 * kb::detail::emulation::exp_of_square(-x, -0.5) : erfc(z) / 2;
}

inline double normcdfinv(double p) { return p == 0.5 ? 0 : -kb::detail::emulation::sqrt_two * erfcinv(2 * p); }

KB_REPLACEABLE inline float erfcxf(float x) { return static_cast<float>(erfcx(static_cast<double>(x))); }
KB_REPLACEABLE inline float erfinvf(float y) { return static_cast<float>(erfinv(static_cast<double>(y))); }
KB_REPLACEABLE inline float erfcinvf(float p) { return static_cast<float>(erfcinv(static_cast<double>(p))); }
KB_REPLACEABLE inline float normcdff(float x) { return kb::detail::emulation::normal_cdf(x); }
KB_REPLACEABLE inline float normcdfinvf(float p) { return static_cast<float>(normcdfinv(static_cast<double>(p))); }

inline float erfcx(float x) { return erfcxf(x); }
inline float erfinv(float y) { return erfinvf(y); }
inline float erfcinv(float p) { return erfcinvf(p); }
inline float normcdf(float x) { return normcdff(x); }
inline float normcdfinv(float p) { return normcdfinvf(p); }
