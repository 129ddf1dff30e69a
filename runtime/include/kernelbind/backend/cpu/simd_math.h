// Lets the compiler vectorise loops that call the maths library, without -ffast-math: NaN, infinity and signed zeros
// stay right. It needs glibc's libmvec on x86-64, which -lm links, and does nothing elsewhere.
//
// Include it before <cmath> and <math.h>. After them, the std:: forms of the functions redefined below stay scalar.
// Compile with -fno-math-errno -fno-trapping-math.
#pragma once

#include <kernelbind/detail/config.h>

#include <climits>  // For __GLIBC__.

#if !KB_NVCC && defined(__GNUC__) && defined(__GLIBC__) && defined(__x86_64__) && defined(__OPTIMIZE__) && \
    !defined(__FAST_MATH__)

// The built-in compiler's Clang learns of the vector forms from a pass, tool/compile/passes/vector_math.cpp.
#ifdef __clang__
#define KB_SIMD
#else
#define KB_SIMD __attribute__((simd("notinbranch")))
#endif

// glibc makes these declarations itself only under -ffast-math.
#define KB_SIMD_UNARY(name)                        \
  extern "C" KB_SIMD double name(double) noexcept; \
  extern "C" KB_SIMD float name##f(float) noexcept;
#define KB_SIMD_BINARY(name)                               \
  extern "C" KB_SIMD double name(double, double) noexcept; \
  extern "C" KB_SIMD float name##f(float, float) noexcept;

KB_SIMD_UNARY(exp)
KB_SIMD_UNARY(log)
KB_SIMD_UNARY(sin)
KB_SIMD_UNARY(cos)
KB_SIMD_BINARY(pow)

#if __GLIBC_PREREQ(2, 35)
KB_SIMD_UNARY(exp2)
KB_SIMD_UNARY(exp10)
KB_SIMD_UNARY(expm1)
KB_SIMD_UNARY(log2)
KB_SIMD_UNARY(log10)
KB_SIMD_UNARY(log1p)
KB_SIMD_UNARY(tan)
KB_SIMD_UNARY(asin)
KB_SIMD_UNARY(acos)
KB_SIMD_UNARY(atan)
KB_SIMD_UNARY(sinh)
KB_SIMD_UNARY(cosh)
KB_SIMD_UNARY(tanh)
KB_SIMD_UNARY(asinh)
KB_SIMD_UNARY(acosh)
KB_SIMD_UNARY(atanh)
KB_SIMD_UNARY(cbrt)
KB_SIMD_UNARY(erf)
KB_SIMD_UNARY(erfc)
KB_SIMD_BINARY(atan2)
KB_SIMD_BINARY(hypot)
#endif

#undef KB_SIMD_BINARY
#undef KB_SIMD_UNARY
#undef KB_SIMD

#include <kernelbind/emulation/gaussian.h>
#include <kernelbind/emulation/scalar.h>

// Replaces the calls to a function of the C library. Its address is still the library's.
#define KB_REPLACE extern "C" inline __attribute__((gnu_inline, always_inline))

#ifndef __clang__
// x86's own minimum and maximum treat NaN differently, so GCC would call the library.
KB_REPLACE float fminf(float a, float b) noexcept { return kb::detail::emulation::lesser(a, b); }
KB_REPLACE float fmaxf(float a, float b) noexcept { return kb::detail::emulation::greater(a, b); }
KB_REPLACE double fmin(double a, double b) noexcept { return kb::detail::emulation::lesser(a, b); }
KB_REPLACE double fmax(double a, double b) noexcept { return kb::detail::emulation::greater(a, b); }

// Adding the number just below 1/2 rounds ties away from zero, and leaves the number just below a tie short of it.
KB_REPLACE float roundf(float x) noexcept { return __builtin_truncf(x + __builtin_copysignf(0x1.fffffep-2f, x)); }
KB_REPLACE double round(double x) noexcept { return __builtin_trunc(x + __builtin_copysign(0x1.fffffffffffffp-2, x)); }

// GCC merges the sine and cosine of one value into a call that it cannot vectorise. Adding zero makes it two values.
KB_REPLACE float cosf(float x) noexcept { return __builtin_cosf(x + 0.0f); }
KB_REPLACE double cos(double x) noexcept { return __builtin_cos(x + 0.0); }
#endif

KB_REPLACE void sincosf(float x, float* sine, float* cosine) noexcept {
  *sine = sinf(x);
  *cosine = cosf(x);
}
KB_REPLACE void sincos(double x, double* sine, double* cosine) noexcept {
  *sine = sin(x);
  *cosine = cos(x);
}

#if !__GLIBC_PREREQ(2, 35)
KB_REPLACE float erff(float x) noexcept { return kb::detail::emulation::erf_of(x); }
KB_REPLACE float erfcf(float x) noexcept { return kb::detail::emulation::erfc_of(x); }
#define __builtin_erff ::erff
#define __builtin_erfcf ::erfcf
#endif

#undef KB_REPLACE

// libstdc++'s float overloads call the built-ins, which would bypass the replacements.
#ifndef __clang__
#define __builtin_fminf ::fminf
#define __builtin_fmaxf ::fmaxf
#define __builtin_roundf ::roundf
#define __builtin_cosf ::cosf
#endif
#include <cmath>
#undef __builtin_fminf
#undef __builtin_fmaxf
#undef __builtin_roundf
#undef __builtin_cosf
#undef __builtin_erff
#undef __builtin_erfcf

#endif
