// <cmath> and CUDA's maths library and scalar intrinsics. Clang's headers map most of them to libdevice, and this adds
// the overloads that they expect from the toolkit.
#pragma once

#include <kernelbind/built_in/language.h>

// Clang's pow has overloads for an int exponent, which multiply repeatedly and are less accurate than nvcc's and the
// CPU's. So pow is declared apart, and <cmath> promotes mixed operands.
#define pow __clang_pow
#include <__clang_cuda_math_forward_declares.h>
#undef pow
static KB_INTRINSIC float pow(float x, float y);
static KB_INTRINSIC double pow(double x, double y);
namespace std {
using ::pow;
}

#include <kernelbind/emulation/vocabulary.h>

#include <limits.h>
#include <time.h>
#include <cstdlib>

// The host's forms of CUDA's own functions, such as rsqrt and erfinv.
#include <kernelbind/emulation/error_functions.h>
#include <kernelbind/emulation/math_functions.h>

// Some of Clang's names are put aside. The extremes are declared for both sides, below. Its clock has the wrong type.
// Votes without a mask do not exist from compute capability 7.0 on.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#define min __clang_min
#define max __clang_max
#define umin __clang_umin
#define umax __clang_umax
#define llmin __clang_llmin
#define llmax __clang_llmax
#define ullmin __clang_ullmin
#define ullmax __clang_ullmax
#define clock __clang_clock
#define __all __clang_all
#define __any __clang_any
#define __ballot __clang_ballot
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#undef min
#undef max
#undef umin
#undef umax
#undef llmin
#undef llmax
#undef ullmin
#undef ullmax
#undef clock
#undef __all
#undef __any
#undef __ballot
#pragma pop_macro("CUDA_VERSION")

#define KB_UNARY(Result, name) \
  static KB_INTRINSIC Result name(float x) { return name##f(x); }
#define KB_BINARY(name, Second) \
  static KB_INTRINSIC float name(float x, Second y) { return name##f(x, y); }
// clang-format off
KB_UNARY(float, acosh) KB_UNARY(float, asinh) KB_UNARY(float, atanh) KB_UNARY(float, cbrt) KB_UNARY(float, cospi)
KB_UNARY(float, erf) KB_UNARY(float, erfc) KB_UNARY(float, erfcinv) KB_UNARY(float, erfcx) KB_UNARY(float, erfinv)
KB_UNARY(float, exp10) KB_UNARY(float, exp2) KB_UNARY(float, expm1) KB_UNARY(float, lgamma) KB_UNARY(float, log1p)
KB_UNARY(float, log2) KB_UNARY(float, logb) KB_UNARY(float, nearbyint) KB_UNARY(float, normcdf)
KB_UNARY(float, normcdfinv) KB_UNARY(float, rcbrt) KB_UNARY(float, rint) KB_UNARY(float, round) KB_UNARY(float, rsqrt)
KB_UNARY(float, sinpi) KB_UNARY(float, tgamma) KB_UNARY(float, trunc) KB_UNARY(float, j0) KB_UNARY(float, j1)
KB_UNARY(float, y0) KB_UNARY(float, y1) KB_UNARY(float, cyl_bessel_i0) KB_UNARY(float, cyl_bessel_i1)
KB_UNARY(int, ilogb) KB_UNARY(long, lrint) KB_UNARY(long, lround) KB_UNARY(long long, llrint)
KB_UNARY(long long, llround)
KB_BINARY(copysign, float) KB_BINARY(fdim, float) KB_BINARY(fmax, float) KB_BINARY(fmin, float) KB_BINARY(hypot, float)
KB_BINARY(nextafter, float) KB_BINARY(remainder, float) KB_BINARY(scalbln, long) KB_BINARY(scalbn, int)
#undef KB_BINARY
#undef KB_UNARY

static KB_INTRINSIC float fma(float x, float y, float z) { return fmaf(x, y, z); }
// clang-format on
static KB_INTRINSIC float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
static KB_INTRINSIC void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
static KB_INTRINSIC void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
static KB_INTRINSIC double nan(const char* /*payload*/) { return __builtin_nan(""); }
static KB_INTRINSIC float nanf(const char* /*payload*/) { return __builtin_nanf(""); }
static KB_INTRINSIC float pow(float x, float y) { return powf(x, y); }

#define pow __clang_pow
#include <__clang_cuda_cmath.h>
#undef pow
#include <__clang_cuda_complex_builtins.h>

KB_BEGIN_BOTH_SIDES
#include <kernelbind/emulation/extremes.h>
KB_END_BOTH_SIDES
