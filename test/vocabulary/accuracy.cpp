// The error bounds in docs/vocabulary.md, against long double, for scalar code and for vectorised code.
//
// DEFINE: %{compile} = %cxx -std=c++20 %includes -Wall -Wextra -Werror -fopenmp-simd %s -o %t
// RUN: %{compile} -O0
// RUN: %t
// RUN: %{compile} -O3 -march=native -fno-math-errno -fno-trapping-math -ffp-contract=fast
// RUN: %t

#include <kernelbind/backend/cpu/simd_math.h>

#include <kernelbind/emulation/vocabulary.h>

#include <limits>

#include "Inputs/check.h"

using wide = long double;

// Infinite where the result has the wrong kind: a NaN, an infinity, or the sign of a zero.
template <class F>
double ulps(F actual, wide exact) {
  using limits = std::numeric_limits<F>;
  const F rounded = static_cast<F>(exact);
  if (!std::isfinite(rounded) || !std::isfinite(actual) || exact == 0) return identical(actual, rounded) ? 0 : INFINITY;
  const int exponent = max(std::ilogb(exact) + 1, limits::min_exponent);
  return static_cast<double>(std::ldexp(std::fabs(actual - exact), limits::digits - exponent));
}

// Tries edge values, then half uniform in [low, high] and half crowded towards zero.
template <class F, class Function, class Reference>
void check_bound(const char* name, double bound, double low, double high, Function function, Reference reference) {
  using limits = std::numeric_limits<F>;
  constexpr int count = 1 << 14;
  static F inputs[count], results[count];
  int filled = 0;
  for (const F edge :
       {F(0), F(0.5), std::nextafter(F(0.5), F(0)), F(1), F(1.5), F(2), F(2.5), 1 / limits::epsilon() + 1,
        limits::denorm_min(), limits::min(), limits::max(), F(INFINITY), F(NAN)}) {
    inputs[filled++] = edge;
    inputs[filled++] = -edge;
  }
  for (; filled < count; ++filled) {
    const double scale = filled % 2 ? 1 : std::exp2(random_between(filled % 8 ? -12 : limits::min_exponent - 20, 0));
    inputs[filled] = static_cast<F>(random_between(low, high) * scale);
  }

#pragma omp simd
  for (int i = 0; i < count; ++i) results[i] = function(inputs[i]);

  double worst = 0;
  F worst_input = 0;
  for (int i = 0; i < count; ++i) {
    const double error = ulps(results[i], reference(inputs[i]));
    if (error <= worst) continue;
    worst = error;
    worst_input = inputs[i];
  }
  std::printf("%s %s: %.2f ulp at %.17g\n", worst > bound ? "FAILED" : "ok", name, worst, worst_input);
  failures += worst > bound;
}

constexpr wide pi = 3.14159265358979323846264338327950288L;

wide exact_sinpi(wide x) {
  return std::isfinite(x) && x == rintl(x) ? 0 * x : cosl(pi * rintl(fmodl(x, 2))) * sinl(pi * remainderl(x, 1));
}
wide exact_cospi(wide x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }
wide exact_normcdf(wide x) { return erfcl(-x / sqrtl(2)) / 2; }
wide exact_erfcx(wide x) { return x > 1e6L ? (1 - 0.5L / (x * x)) / (x * sqrtl(pi)) : expl(x * x) * erfcl(x); }

// Bisects the logarithm of the x > 0 at which a rising function reaches y.
template <class Function>
wide solve(Function rising, wide y) {
  wide low = 1e-330L, high = 30;
  for (int step = 0; step < 76; ++step) {
    const wide middle = sqrtl(low * high);
    (rising(middle) < y ? low : high) = middle;
  }
  return low;
}

wide exact_erfcinv(wide p) {
  if (!(p >= 0 && p <= 2)) return NAN;
  if (p > 1) return -exact_erfcinv(2 - p);
  if (p == 0 || p == 1) return p == 0 ? INFINITY : 0;
  return p > 0.5L ? solve(erfl, 1 - p) : solve([](wide x) { return -erfcl(x); }, -p);
}

wide exact_erfinv(wide y) {
  if (y == 0) return y;
  return copysignl(fabsl(y) < 0.5L ? solve(erfl, fabsl(y)) : exact_erfcinv(1 - fabsl(y)), y);
}

#define BOUND(F, bound, low, high, actual, exact) \
  check_bound<F>(#F " " #actual, bound, low, high, [](F x) { return actual; }, [](wide x) { return exact; })
#define BOTH(bound, low, high, actual, exact)    \
  BOUND(float, bound, low, high, actual, exact); \
  BOUND(double, bound, low, high, actual, exact)

int main() {
  BOTH(4, -100, 100, std::exp(x), expl(x));
  BOTH(4, 0, 100, std::log(x), logl(x));
  BOTH(4, -1000, 1000, std::sin(x), sinl(x));
  BOTH(4, -1000, 1000, std::cos(x), cosl(x));
  BOTH(4, 0, 20, std::pow(x, x), powl(x, x));
  BOUND(float, 4, -5, 5, erff(x), erfl(x));
  BOUND(float, 8, -5, 11, erfcf(x), erfcl(x));

  BOTH(0, -100, 100, std::round(x), roundl(x));
  BOTH(0, -100, 100, std::floor(x), floorl(x));
  BOTH(0, -2, 2, std::fmin(x, decltype(x)(1)), x < 1 ? x : 1);
  BOTH(0, -2, 2, std::fmax(decltype(x)(1), x), x > 1 ? x : 1);
  BOTH(0, -2, 2, min(x, -x), -fabsl(x));
  BOTH(0, -2, 2, max(x, -x), fabsl(x));

  BOTH(2, 0, 100, rsqrt(x), 1 / sqrtl(x));
  BOTH(6, -100, 100, rcbrt(x), 1 / cbrtl(x));
  BOTH(4, -100, 100, sinpi(x), exact_sinpi(x));
  BOTH(4, -100, 100, cospi(x), exact_cospi(x));
  BOUND(float, 1, -100, 100, norm3df(x, 3, x), sqrtl(2 * x * x + 9));
  BOUND(float, 1, -100, 100, rnorm4df(x, 3, x, 1), 1 / sqrtl(2 * x * x + 10));
  BOUND(double, 2, -100, 100, norm3d(x, 3, x), sqrtl(2 * x * x + 9));

  BOUND(float, 8, -15, 6, normcdf(x), exact_normcdf(x));
  BOUND(float, 1, -10, 30, erfcx(x), exact_erfcx(x));
  BOUND(float, 1, -1, 1, erfinv(x), exact_erfinv(x));
  BOUND(float, 1, 0, 2, erfcinv(x), exact_erfcinv(x));
  BOUND(double, 4, -1, 1, erfinv(x), exact_erfinv(x));
  BOUND(double, 4, 0, 2, erfcinv(x), exact_erfcinv(x));
  BOUND(double, 8, -8, 9, normcdf(x), exact_normcdf(x));
  BOUND(double, 8, -27, 30, erfcx(x), exact_erfcx(x));
  BOUND(float, 1, 0, 1, normcdfinv(x), 0 - sqrtl(2) * exact_erfcinv(2 * x));
  BOUND(double, 6, 0, 1, normcdfinv(x), 0 - sqrtl(2) * exact_erfcinv(2 * x));

  CHECK_EQUAL(__powf(-2, 2), NAN);
  CHECK_EQUAL(__fdividef(0x1p127f, 0x1p127f), 0);
  CHECK_EQUAL(norm3df(NAN, INFINITY, 1), INFINITY);
  return failures != 0;
}
