// The bodies of ../kernels.cpp over raw pointers and int indices, for the hand-written CUDA and OpenMP baselines.
// Images and matrices are dense and square, n by n.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define BODY __device__ __forceinline__
#else
#define BODY inline __attribute__((always_inline))
struct float4 {
  float x, y, z, w;
};
#endif

// An export returns null, or what went wrong.
#define EXPORT extern "C" __attribute__((visibility("default"))) const char*

namespace body {

BODY void affine(int i, float* data, float scale, float offset) { data[i] = data[i] * scale + offset; }

BODY void saxpy(int i, float a, const float* x, float* y) { y[i] = a * x[i] + y[i]; }

BODY void invert(int i, uint8_t* data) { data[i] = static_cast<uint8_t>(255 - data[i]); }

BODY void to_float(int i, const uint8_t* bytes, float* floats) {
  floats[i] = static_cast<float>(bytes[i]) * (1.0f / 255);
}

BODY void brighten(int row, int column, int n, const float* image, float* result, float gain) {
  result[row * n + column] = std::min(image[row * n + column] * gain, 1.0f);
}

BODY float normal_cdf(float d) {
  float k = 1 / (1 + 0.2316419f * std::fabs(d));
  float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * expf(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

BODY void black_scholes(int i, const float* spot, const float* strike, const float* years, float* price, float rate,
                        float volatility) {
  float deviation = volatility * std::sqrt(years[i]);
  float d = (logf(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / deviation;
  price[i] = spot[i] * normal_cdf(d) - strike[i] * expf(-rate * years[i]) * normal_cdf(d - deviation);
}

BODY int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

BODY void blur(int row, int column, int n, const float* image, float* result) {
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) sum += image[clamp(row + dy, n) * n + clamp(column + dx, n)];
  }
  result[row * n + column] = sum * (1.0f / 25);
}

BODY void multiply(int row, int column, int n, const float* a, const float* b, float* c) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

BODY void n_body(int i, int n, const float4* bodies, float4* pull, float softening) {
  float4 self = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    float4 other = bodies[j];
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
    float weight = other.w * inverse * inverse * inverse;
    x += dx * weight;
    y += dy * weight;
    z += dz * weight;
  }
  pull[i] = float4{x, y, z, 0};
}

BODY void mandelbrot(int row, int column, int n, int* counts, float left, float top, float step, int limit) {
  float cx = left + step * static_cast<float>(column), cy = top + step * static_cast<float>(row);
  float x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y <= 4; ++count) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  counts[row * n + column] = count;
}

}  // namespace body
