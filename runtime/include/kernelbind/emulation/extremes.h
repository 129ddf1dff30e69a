// CUDA's min and max, for the CPU and for the built-in GPU compiler.
#pragma once

#include <kernelbind/emulation/scalar.h>

// A signed operand beside an unsigned one is converted to unsigned. There is no overload for two integer widths.
// NOLINTBEGIN(bugprone-macro-parentheses): T is part of a type.
#define KB_INTEGER_MIN_MAX(Result, A, B)                                                                         \
  KB_REPLACEABLE inline Result min(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? a : b; } \
  KB_REPLACEABLE inline Result max(A a, B b) { return static_cast<Result>(a) > static_cast<Result>(b) ? a : b; }
#define KB_MIN_MAX_OF_WIDTH(T)                           \
  KB_INTEGER_MIN_MAX(T, T, T)                            \
  KB_INTEGER_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  KB_INTEGER_MIN_MAX(unsigned T, T, unsigned T)          \
  KB_INTEGER_MIN_MAX(unsigned T, unsigned T, T)
#define KB_FLOAT_MIN_MAX(Result, A, B)                                                               \
  KB_REPLACEABLE inline Result min(A a, B b) { return kb::detail::emulation::lesser<Result>(a, b); } \
  KB_REPLACEABLE inline Result max(A a, B b) { return kb::detail::emulation::greater<Result>(a, b); }
// NOLINTEND(bugprone-macro-parentheses)

KB_MIN_MAX_OF_WIDTH(int)
KB_MIN_MAX_OF_WIDTH(long)
KB_MIN_MAX_OF_WIDTH(long long)
KB_FLOAT_MIN_MAX(float, float, float)
KB_FLOAT_MIN_MAX(double, double, double)
KB_FLOAT_MIN_MAX(double, float, double)
KB_FLOAT_MIN_MAX(double, double, float)

#undef KB_FLOAT_MIN_MAX
#undef KB_MIN_MAX_OF_WIDTH
#undef KB_INTEGER_MIN_MAX

KB_REPLACEABLE inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
KB_REPLACEABLE inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
KB_REPLACEABLE inline long long llmin(long long a, long long b) { return min(a, b); }
KB_REPLACEABLE inline long long llmax(long long a, long long b) { return max(a, b); }
KB_REPLACEABLE inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
KB_REPLACEABLE inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
