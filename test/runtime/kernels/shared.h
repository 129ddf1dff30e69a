// Included by two sources: its types must appear once in C#, and each source needs its own device code.
#pragma once

#include <kernelbind/kernel.h>

enum class Rounding : uint8_t { down, up = 200 };

struct Interval {
  int low;
  int high;

  int clamp(int value) const { return std::clamp(value, low, high); }
  int middle(Rounding rounding) const;
};

inline int Interval::middle(Rounding rounding) const { return (low + high + (rounding == Rounding::up ? 1 : 0)) >> 1; }

inline constexpr int kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19};

inline int prime(int k) { return kPrimes[k & 7]; }
