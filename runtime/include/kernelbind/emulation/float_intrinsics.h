// CUDA's floating-point intrinsics: the fast approximations, and arithmetic in a named rounding mode.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/math_functions.h>
#include <kernelbind/emulation/rounding.h>

#include <math.h>

// The accurate functions stand in for the approximations. glibc declares most of these names without defining them,
// and noexcept matches its declarations.
KB_DEVICE_ONLY inline float __expf(float x) noexcept { return expf(x); }
KB_DEVICE_ONLY inline float __exp10f(float x) noexcept { return exp10f(x); }
KB_DEVICE_ONLY inline float __logf(float x) noexcept { return logf(x); }
KB_DEVICE_ONLY inline float __log2f(float x) noexcept { return log2f(x); }
KB_DEVICE_ONLY inline float __log10f(float x) noexcept { return log10f(x); }
KB_DEVICE_ONLY inline float __sinf(float x) noexcept { return sinf(x); }
KB_DEVICE_ONLY inline float __cosf(float x) noexcept { return cosf(x); }
KB_DEVICE_ONLY inline float __tanf(float x) noexcept { return tanf(x); }
KB_DEVICE_ONLY inline float __tanhf(float x) noexcept { return tanhf(x); }
KB_DEVICE_ONLY inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }

// The GPU goes through the logarithm, so a negative base gives NaN whatever the exponent.
KB_DEVICE_ONLY inline float __powf(float x, float y) noexcept { return expf(y * logf(x)); }

// The GPU multiplies by a reciprocal, which is zero for the largest divisors.
KB_DEVICE_ONLY inline float __fdividef(float x, float y) { return fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y; }

KB_DEVICE_ONLY inline float __saturatef(float x) { return kb::detail::emulation::saturate(x); }

// CUDA promises never to fuse these sums and products, which compensated arithmetic relies on.
KB_DEVICE_ONLY inline float __fadd_rn(float a, float b) {
  return kb::detail::emulation::unfused(a) + kb::detail::emulation::unfused(b);
}
KB_DEVICE_ONLY inline float __fsub_rn(float a, float b) { return __fadd_rn(a, -b); }
KB_DEVICE_ONLY inline float __fmul_rn(float a, float b) { return kb::detail::emulation::unfused(a * b); }
KB_DEVICE_ONLY inline float __fdiv_rn(float a, float b) { return a / b; }
KB_DEVICE_ONLY inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
KB_DEVICE_ONLY inline float __frcp_rn(float x) { return 1 / x; }
KB_DEVICE_ONLY inline float __fsqrt_rn(float x) { return sqrtf(x); }
KB_DEVICE_ONLY inline float __frsqrt_rn(float x) { return static_cast<float>(1 / sqrt(static_cast<double>(x))); }

KB_DEVICE_ONLY inline double __dadd_rn(double a, double b) {
  return kb::detail::emulation::unfused(a) + kb::detail::emulation::unfused(b);
}
KB_DEVICE_ONLY inline double __dsub_rn(double a, double b) { return __dadd_rn(a, -b); }
KB_DEVICE_ONLY inline double __dmul_rn(double a, double b) { return kb::detail::emulation::unfused(a * b); }
KB_DEVICE_ONLY inline double __ddiv_rn(double a, double b) { return a / b; }
KB_DEVICE_ONLY inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
KB_DEVICE_ONLY inline double __drcp_rn(double x) { return 1 / x; }
KB_DEVICE_ONLY inline double __dsqrt_rn(double x) { return sqrt(x); }

// In double, a product of floats is exact, and an inexact quotient or root never lands on a float.
#define KB_DIRECTED_ARITHMETIC(mode)                                                                             \
  KB_DEVICE_ONLY inline double __dadd_##mode(double a, double b) {                                               \
    using namespace kb::detail::emulation;                                                                       \
    return sum<rounding::mode>(unfused(a), unfused(b));                                                          \
  }                                                                                                              \
  KB_DEVICE_ONLY inline double __dsub_##mode(double a, double b) { return __dadd_##mode(a, -b); }                \
  KB_DEVICE_ONLY inline float __fmaf_##mode(float a, float b, float c) {                                         \
    using namespace kb::detail::emulation;                                                                       \
    return to_float<rounding::mode>(sum<rounding::mode>(static_cast<double>(a) * b, c));                         \
  }                                                                                                              \
  KB_DEVICE_ONLY inline float __fadd_##mode(float a, float b) { return __fmaf_##mode(a, 1, b); }                 \
  KB_DEVICE_ONLY inline float __fsub_##mode(float a, float b) { return __fmaf_##mode(a, 1, -b); }                \
  KB_DEVICE_ONLY inline float __fmul_##mode(float a, float b) {                                                  \
    return kb::detail::emulation::to_float<kb::detail::emulation::rounding::mode>(static_cast<double>(a) * b);   \
  }                                                                                                              \
  KB_DEVICE_ONLY inline float __fdiv_##mode(float a, float b) {                                                  \
    return kb::detail::emulation::to_float<kb::detail::emulation::rounding::mode>(static_cast<double>(a) / b);   \
  }                                                                                                              \
  KB_DEVICE_ONLY inline float __frcp_##mode(float x) { return __fdiv_##mode(1, x); }                             \
  KB_DEVICE_ONLY inline float __fsqrt_##mode(float x) {                                                          \
    return kb::detail::emulation::to_float<kb::detail::emulation::rounding::mode>(sqrt(static_cast<double>(x))); \
  }

KB_DIRECTED_ARITHMETIC(rz)
KB_DIRECTED_ARITHMETIC(ru)
KB_DIRECTED_ARITHMETIC(rd)

#undef KB_DIRECTED_ARITHMETIC
