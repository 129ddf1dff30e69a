// The functions of CUDA's maths library that <cmath> lacks, apart from the error functions and the extremes.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/scalar.h>

#include <math.h>
#include <cmath>

namespace kb::inline KB_BACKEND::detail::emulation {

// sin(pi t) for |t| <= 1/2. A vectorised sine can miss 1 at the ends.
template <class F>
inline F sine_of_half_turns(F t) {
  const F sine = std::sin(static_cast<F>(3.14159265358979323846) * t);
  return std::fabs(t) == F(0.5) ? 2 * t : sine;
}

// x less the nearest even integer, exactly.
template <class F>
inline F within_one_turn(F x) {
  return x - 2 * std::rint(x / 2);
}

template <class F>
inline F sine_pi(F x) {
  const F reduced = within_one_turn(x), magnitude = std::fabs(reduced);
  const F folded = magnitude > F(0.5) ? 1 - magnitude : magnitude;
  return std::copysign(sine_of_half_turns(folded), folded == 0 ? x : reduced);
}

template <class F>
inline F cosine_pi(F x) {
  return sine_of_half_turns(F(0.5) - std::fabs(within_one_turn(x)));
}

// Squares of floats neither overflow nor vanish in double. As for hypot, an infinity wins over a NaN.
template <class... Floats>
inline double euclidean(Floats... x) {
  const double length = std::sqrt(((static_cast<double>(x) * x) + ...));
  return ((std::fabs(x) == infinity<float>) || ...) ? infinity<double> : length;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

// glibc has these four, and other C libraries have some. A template yields to the library's function if there is one.
#ifndef __GLIBC__
template <class = void>
inline double exp10(double x) {
  return pow(10.0, x);
}
template <class = void>
inline float exp10f(float x) {
  return powf(10, x);
}
template <class = void>
inline void sincos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}
template <class = void>
inline void sincosf(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
#endif
inline float exp10(float x) { return exp10f(x); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// C23 adopted these three, so glibc declares them from 2.41 on, as noexcept. Ours are then their definitions.
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 41
#define KB_C23_FUNCTION
#else
#define KB_C23_FUNCTION KB_REPLACEABLE
#endif
inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }
KB_C23_FUNCTION inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double sinpi(double x) noexcept { return kb::detail::emulation::sine_pi(x); }
KB_C23_FUNCTION inline float sinpif(float x) noexcept { return kb::detail::emulation::sine_pi(x); }
inline float sinpi(float x) { return sinpif(x); }
inline double cospi(double x) noexcept { return kb::detail::emulation::cosine_pi(x); }
KB_C23_FUNCTION inline float cospif(float x) noexcept { return kb::detail::emulation::cosine_pi(x); }
inline float cospi(float x) { return cospif(x); }
#undef KB_C23_FUNCTION

inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
KB_REPLACEABLE inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

inline double rcbrt(double x) { return 1 / cbrt(x); }
KB_REPLACEABLE inline float rcbrtf(float x) { return 1 / cbrtf(x); }
inline float rcbrt(float x) { return rcbrtf(x); }

KB_REPLACEABLE KB_DEVICE_ONLY inline float fdividef(float x, float y) { return x / y; }
KB_REPLACEABLE KB_DEVICE_ONLY inline double fdivide(double x, double y) { return x / y; }

KB_REPLACEABLE KB_DEVICE_ONLY inline float rhypotf(float x, float y) {
  return static_cast<float>(1 / kb::detail::emulation::euclidean(x, y));
}
KB_REPLACEABLE KB_DEVICE_ONLY inline float norm3df(float x, float y, float z) {
  return static_cast<float>(kb::detail::emulation::euclidean(x, y, z));
}
KB_REPLACEABLE KB_DEVICE_ONLY inline float rnorm3df(float x, float y, float z) {
  return static_cast<float>(1 / kb::detail::emulation::euclidean(x, y, z));
}
KB_REPLACEABLE KB_DEVICE_ONLY inline float norm4df(float x, float y, float z, float w) {
  return static_cast<float>(kb::detail::emulation::euclidean(x, y, z, w));
}
KB_REPLACEABLE KB_DEVICE_ONLY inline float rnorm4df(float x, float y, float z, float w) {
  return static_cast<float>(1 / kb::detail::emulation::euclidean(x, y, z, w));
}

KB_REPLACEABLE KB_DEVICE_ONLY inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
KB_REPLACEABLE KB_DEVICE_ONLY inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
KB_REPLACEABLE KB_DEVICE_ONLY inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
KB_REPLACEABLE KB_DEVICE_ONLY inline double norm4d(double x, double y, double z, double w) {
  return hypot(hypot(x, y), hypot(z, w));
}
KB_REPLACEABLE KB_DEVICE_ONLY inline double rnorm4d(double x, double y, double z, double w) {
  return 1 / norm4d(x, y, z, w);
}
