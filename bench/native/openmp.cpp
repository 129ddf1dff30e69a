// The hand-written CPU baseline: OpenMP threads, and SIMD across indices. Compile it with @openmp.flags.
#include <omp.h>

#include <cmath>

// glibc declares libmvec's vector functions only under -ffast-math, though they do not need it.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
extern "C" __attribute__((simd("notinbranch"))) float expf(float) noexcept;
extern "C" __attribute__((simd("notinbranch"))) float logf(float) noexcept;
#endif

#include "bodies.h"

namespace {

template <auto Body, class... Args>
const char* for_elements(int n, Args... args) {
#pragma omp parallel for simd schedule(simd : static) firstprivate(n)
  for (int i = 0; i < n; ++i) Body(i, args...);
  return nullptr;
}

// Rows of uneven cost are handed out one by one; others in equal shares.
template <auto Body, omp_sched_t Schedule = omp_sched_static, class... Args>
const char* for_pixels(int n, Args... args) {
  omp_set_schedule(Schedule, 0);
#pragma omp parallel for schedule(runtime)
  for (int row = 0; row < n; ++row) {
#pragma omp simd
    for (int column = 0; column < n; ++column) Body(row, column, n, args...);
  }
  return nullptr;
}

}  // namespace

EXPORT set_threads(int count) {
  omp_set_num_threads(count);
  return nullptr;
}

EXPORT affine(int n, float* data, float scale, float offset) {
  return for_elements<body::affine>(n, data, scale, offset);
}

EXPORT saxpy(int n, float a, const float* x, float* y) { return for_elements<body::saxpy>(n, a, x, y); }

// The sum is kept in a double, because a float would be too far off.
EXPORT total(int n, const float* x, float* sum) {
  double wide = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : wide)
  for (int i = 0; i < n; ++i) wide += x[i];
  *sum = static_cast<float>(wide);
  return nullptr;
}

EXPORT invert(int n, uint8_t* data) { return for_elements<body::invert>(n, data); }

EXPORT to_float(int n, const uint8_t* bytes, float* floats) { return for_elements<body::to_float>(n, bytes, floats); }

EXPORT brighten(int n, const float* image, float* result, float gain) {
  return for_pixels<body::brighten>(n, image, result, gain);
}

EXPORT black_scholes(int n, const float* spot, const float* strike, const float* years, float* price, float rate,
                     float volatility) {
  return for_elements<body::black_scholes>(n, spot, strike, years, price, rate, volatility);
}

EXPORT blur(int n, const float* image, float* result) { return for_pixels<body::blur>(n, image, result); }

EXPORT multiply(int n, const float* a, const float* b, float* c) { return for_pixels<body::multiply>(n, a, b, c); }

EXPORT n_body(int n, const float4* bodies, float4* pull, float softening) {
  return for_elements<body::n_body>(n, n, bodies, pull, softening);
}

EXPORT mandelbrot(int n, int* counts, float left, float top, float step, int limit) {
  return for_pixels<body::mandelbrot, omp_sched_dynamic>(n, counts, left, top, step, limit);
}
