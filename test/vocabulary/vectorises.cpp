// Loops over the vocabulary vectorise under GCC, with the flags that kernels get: one report for each loop.
//
// DEFINE: %{flags} = -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=fast
// DEFINE: %{compile} = %cxx -std=c++20 %includes -Wall -Wextra -Werror %{flags} --param vect-epilogues-nomask=0 %s
// RUN: %{compile} -E | grep -c "pragma omp simd" > %t.expected
// RUN: %{compile} -fopt-info-vec-optimized -c -o %t.o 2> %t.report
// RUN: grep -cE "loop vectorized using (32|64) byte" %t.report | diff %t.expected -

#include <kernelbind/backend/cpu/simd_math.h>

#include <kernelbind/vector_math.h>

#define VECTORISES(name, In, Out, ...)                \
  LOOP(name##_avx2, "avx2,fma", In, Out, __VA_ARGS__) \
  LOOP(name##_avx512, "avx512f,avx512vl,avx512bw,avx512dq,fma", In, Out, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): In and Out are types.
#define LOOP(name, features, In, Out, ...)                                                                     \
  __attribute__((target(features), flatten)) void name(const In* xs, const In* ys, Out* results, long count) { \
    _Pragma("omp simd") for (long i = 0; i < count; ++i) {                                                     \
      [&]([[maybe_unused]] In x, [[maybe_unused]] In y) { results[i] = __VA_ARGS__; }(xs[i], ys[i]);           \
    }                                                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class F>
F sine_plus_cosine(F x) {
  F sine, cosine;
  sincos(x, &sine, &cosine);
  return sine + cosine;
}

VECTORISES(c_names, float, float, expf(x) + logf(x) + sinf(x) + cosf(x) + powf(x, y))
VECTORISES(std_names, float, float, std::exp(x) + std::log(x) + std::sin(x) + std::cos(x) + std::pow(x, y))
VECTORISES(doubles, double, double, exp(x) + log(x) + sin(x) + std::cos(x) + std::pow(x, y))
VECTORISES(conditional, float, float, x > y ? cosf(x) : expf(y))
VECTORISES(sincos_float, float, float, sine_plus_cosine(x))
VECTORISES(sincos_double, double, double, sine_plus_cosine(x))
VECTORISES(fast, float, float, __expf(x) + __logf(x) + __sinf(x) + __cosf(x) + __powf(x, y) + __fdividef(x, y))
VECTORISES(extremes, float, float, fminf(x, y) + fmaxf(x, 0) + min(x, 1.0f) + max(x, y) + __saturatef(x))
VECTORISES(std_extremes, float, float, std::fmin(x, y) + std::fmax(x, y))
VECTORISES(double_extremes, double, double, fmin(x, y) + std::fmax(x, y) + min(x, 1.0))
VECTORISES(roundings, float, float, floorf(x) + ceilf(x) + truncf(x) + rintf(x) + roundf(x) + std::round(y))
VECTORISES(double_roundings, double, double, floor(x) + ceil(x) + trunc(x) + rint(x) + round(x))
VECTORISES(roots, float, float, sqrtf(x) + rsqrtf(y) + norm3df(x, y, 1))
VECTORISES(normal, float, float, normcdff(x))
VECTORISES(error, float, float, erff(x) + erfcf(x) + std::erf(y) + std::erfc(y))
VECTORISES(half_turns, float, float, sinpif(x) + cospif(x))
VECTORISES(unfused, float, float, __fadd_rn(__fmul_rn(x, y), x) + __fmaf_rn(x, y, y))
VECTORISES(to_int, float, int, __float2int_rn(x) ^ __float2int_rz(y) ^ __float2int_rd(x))
VECTORISES(integers, int, int, min(x, y) + __mul24(x, y) + __mulhi(x, y) + (int)(__sad(x, y, 0) + __brev(x)))
VECTORISES(to_half, float, __half, __float2half(x))
VECTORISES(from_half, __half, float, __half2float(x))
VECTORISES(halves, __half, __half, x* y + x)
VECTORISES(bfloats, __nv_bfloat16, __nv_bfloat16, x* y + x)
VECTORISES(vectors, float, float, length(clamp(make_float3(x, y, 1) * x, 0, 1)))

#if __GLIBC_PREREQ(2, 35)
VECTORISES(newer, float, float, tanhf(x) + std::tan(x) + atan2f(x, y) + log2f(x) + exp10f(x) + cbrtf(x))
VECTORISES(newer_doubles, double, double, tanh(x) + erf(x) + log1p(x) + hypot(x, y))
#endif
