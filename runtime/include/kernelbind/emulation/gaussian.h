// The error function and its relatives in float, from polynomials and one exponential, so that they vectorise.
#pragma once

#include <kernelbind/emulation/scalar.h>

// The built-in spares us <cmath>, which backend/cpu/simd_math.h must be able to include after this header.
#if defined(__GNUC__) || defined(__clang__)
#define KB_EXPF __builtin_expf
#else
#include <math.h>
#define KB_EXPF expf
#endif

namespace kb::inline KB_BACKEND::detail::emulation {

constexpr float magnitude_of(float x) { return reinterpret<float>(bits_of(x) & 0x7fffffff); }

// exp(scale a^2) for a >= 0 and a scale of -1 or -1/2. Rounding the square would cost up to a hundred ulps, so the
// top half of a, whose square is exact, goes through exp and the rest through its series.
inline float exp_of_square(float a, float scale) {
  const float bounded = a > 15 ? 15 : a;
  const float high = reinterpret<float>(bits_of(bounded) & 0xfffff000);
  const float rest = scale * (bounded - high) * (bounded + high);
  return KB_EXPF(scale * high * high) * polynomial(rest, 1.0f, 1.0f, 1 / 2.0f, 1 / 6.0f, 1 / 24.0f, 1 / 120.0f);
}

// exp(a^2) erfc(a) for a >= 0. The polynomial interpolates a + 2 times that at the Chebyshev nodes of (a-2) / (a+2).
inline float scaled_tail(float a) {
  const float t = 1 / (a + 2);
  return t * polynomial(1 - 4 * t, 1.02158271f, -0.687160625f, 0.279471892f, -0.0364434982f, -0.0215066218f,
                        0.00648746614f, 0.00306769409f, -0.000862080044f, -0.000609438174f, 7.35287236e-05f,
                        8.85768297e-05f);
}

// erf(x) for |x| <= 1. The polynomial interpolates erf(x) / x at the Chebyshev nodes of x^2.
inline float central_erf(float x) {
  return x + x * polynomial(x * x, 0.12837917f, -0.376126267f, 0.112835947f, -0.026854212f, 0.00518908742f,
                            -0.000801686428f, 7.87587505e-05f);
}

inline float erfc_of(float x) {
  const float a = magnitude_of(x), tail = scaled_tail(a) * exp_of_square(a, -1);
  const float outer = x < 0 ? 2 - tail : tail;
  return a < 0.5f ? 1 - central_erf(x) : outer;
}

inline float erf_of(float x) {
  // In float, erf is 1 from 4 on. Stopping there keeps the exponential on its fast path.
  const float a = magnitude_of(x) > 4 ? 4 : magnitude_of(x);
  const float outer = 1 - scaled_tail(a) * KB_EXPF(-a * a);
  const float signed_outer = x < 0 ? -outer : outer;
  return a < 1 ? central_erf(x) : signed_outer;
}

inline float normal_cdf(float x) {
  constexpr float sqrt_half = 0.707106781f;
  const float a = magnitude_of(x), tail = scaled_tail(a * sqrt_half) / 2 * exp_of_square(a, -0.5f);
  const float outer = x < 0 ? tail : 1 - tail;
  return a < 0.7f ? 0.5f + central_erf(x * sqrt_half) / 2 : outer;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

#undef KB_EXPF
