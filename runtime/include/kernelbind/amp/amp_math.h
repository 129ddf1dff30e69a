// C++ AMP's maths. Both namespaces name the global functions, so a using-directive makes no call ambiguous.
#pragma once

#include <kernelbind/amp/amp.h>

namespace Concurrency::inline KB_BACKEND {

#define KB_AMP_BOTH(name) \
  using ::name;           \
  using ::name##f;

namespace fast_math {

// clang-format off
KB_AMP_BOTH(acos) KB_AMP_BOTH(asin) KB_AMP_BOTH(atan) KB_AMP_BOTH(atan2) KB_AMP_BOTH(ceil) KB_AMP_BOTH(cos)
KB_AMP_BOTH(cosh) KB_AMP_BOTH(exp) KB_AMP_BOTH(exp2) KB_AMP_BOTH(fabs) KB_AMP_BOTH(floor) KB_AMP_BOTH(fmax)
KB_AMP_BOTH(fmin) KB_AMP_BOTH(fmod) KB_AMP_BOTH(frexp) KB_AMP_BOTH(ldexp) KB_AMP_BOTH(log) KB_AMP_BOTH(log10)
KB_AMP_BOTH(log2) KB_AMP_BOTH(modf) KB_AMP_BOTH(pow) KB_AMP_BOTH(round) KB_AMP_BOTH(rsqrt) KB_AMP_BOTH(sin)
KB_AMP_BOTH(sincos) KB_AMP_BOTH(sinh) KB_AMP_BOTH(sqrt) KB_AMP_BOTH(tan) KB_AMP_BOTH(tanh) KB_AMP_BOTH(trunc)
using ::isfinite, ::isinf, ::isnan, ::signbit;
// clang-format on

KB_INLINE int signbitf(float x) { return ::signbit(x) ? 1 : 0; }

}  // namespace fast_math

namespace precise_math {

using namespace fast_math;

// clang-format off
KB_AMP_BOTH(acosh) KB_AMP_BOTH(asinh) KB_AMP_BOTH(atanh) KB_AMP_BOTH(cbrt) KB_AMP_BOTH(copysign) KB_AMP_BOTH(cospi)
KB_AMP_BOTH(erf) KB_AMP_BOTH(erfc) KB_AMP_BOTH(erfcinv) KB_AMP_BOTH(erfinv) KB_AMP_BOTH(exp10) KB_AMP_BOTH(expm1)
KB_AMP_BOTH(fdim) KB_AMP_BOTH(fma) KB_AMP_BOTH(hypot) KB_AMP_BOTH(ilogb) KB_AMP_BOTH(log1p) KB_AMP_BOTH(logb)
KB_AMP_BOTH(nearbyint) KB_AMP_BOTH(nextafter) KB_AMP_BOTH(rcbrt) KB_AMP_BOTH(remainder) KB_AMP_BOTH(remquo)
KB_AMP_BOTH(scalbn) KB_AMP_BOTH(sinpi) KB_AMP_BOTH(tgamma)

// Functions that AMP has and CUDA lacks, or has in another form. They are templates, so that the C library's function
// of the same name is preferred where both are visible.
#define KB_AMP_OWN(name, parameters, float_parameters, ...) \
  template <class Real>                                     \
  KB_INLINE Real name parameters {                          \
    return __VA_ARGS__;                                     \
  }                                                         \
  template <class Real = float>                             \
  KB_INLINE Real name##f float_parameters {                 \
    return __VA_ARGS__;                                     \
  }

KB_AMP_OWN(phi, (Real x), (float x), ::erfc(x * Real(-0.70710678118654752)) / 2)
KB_AMP_OWN(probit, (Real x), (float x), ::erfcinv(2 * x) * Real(-1.4142135623730950))
KB_AMP_OWN(tanpi, (Real x), (float x), ::sinpi(x) / ::cospi(x))
KB_AMP_OWN(scalb, (Real x, Real y), (float x, float y), x * ::exp2(y))
KB_AMP_OWN(lgamma, (Real x, int* sign), (float x, int* sign),
           (*sign = x < 0 && ::fmod(::floor(x), Real(2)) != 0 ? -1 : 1, ::lgamma(x)))
#undef KB_AMP_OWN

KB_INLINE double nan(int /*payload*/) { return std::numeric_limits<double>::quiet_NaN(); }
KB_INLINE float nanf(int /*payload*/) { return std::numeric_limits<float>::quiet_NaN(); }
// clang-format on

template <class Real>
KB_INLINE int fpclassify(Real x) {
  if (!::isfinite(x)) return ::isnan(x) ? FP_NAN : FP_INFINITE;
  return x == 0 ? FP_ZERO : ::fabs(x) < std::numeric_limits<Real>::min() ? FP_SUBNORMAL : FP_NORMAL;
}

template <class Real>
KB_INLINE int isnormal(Real x) {
  return precise_math::fpclassify(x) == FP_NORMAL ? 1 : 0;
}

}  // namespace precise_math

#undef KB_AMP_BOTH

}  // namespace Concurrency::inline KB_BACKEND
