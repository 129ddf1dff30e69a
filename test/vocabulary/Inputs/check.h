// What the vocabulary's tests share: comparisons that report their operands, and seeded inputs.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

inline int failures = 0;

// Tells -0 from +0, and treats all NaNs alike.
template <class T>
bool identical(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  } else {
    return a == b;
  }
}

template <class T, class... Inputs>
void check_equal(int line, const char* text, T actual, std::type_identity_t<T> expected, Inputs... inputs) {
  if (identical(actual, expected) || ++failures > 20) return;
  using wide = long double;
  std::printf("line %d: %s is %.21Lg, not %.21Lg;", line, text, wide(actual), wide(expected));
  (std::printf(" %.21Lg", wide(inputs)), ...);
  std::puts("");
}

// CHECK_EQUAL(actual, expected, inputs to show...)
#define CHECK_EQUAL(actual, ...) check_equal(__LINE__, #actual, actual, __VA_ARGS__)

// SplitMix64.
inline std::uint64_t random_bits() {
  static std::uint64_t state = 1;
  std::uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

inline double random_between(double low, double high) {
  return low + (high - low) * static_cast<double>(random_bits() >> 11) * 0x1p-53;
}

// Of any length, and often with few bits set, which makes ties and exact results common.
inline std::uint64_t random_integer() {
  std::uint64_t n = random_bits();
  for (std::uint64_t thinning = random_bits() % 6; thinning > 0; --thinning) n &= random_bits();
  n >>= random_bits() % 64;
  return random_bits() % 2 ? n : ~n;
}
