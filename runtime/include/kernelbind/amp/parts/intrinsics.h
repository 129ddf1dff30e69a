// The atomic functions, and the functions for kernels in the namespace direct3d.
#pragma once

#include <kernelbind/amp/parts/language.h>

namespace Concurrency::inline KB_BACKEND {

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KB_AMP_ATOMICS(T)                                                                  \
  KB_AMP_KERNEL_ONLY T atomic_fetch_add(T* at, T value) { return ::atomicAdd(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_sub(T* at, T value) { return ::atomicSub(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_and(T* at, T value) { return ::atomicAnd(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_or(T* at, T value) { return ::atomicOr(at, value); }   \
  KB_AMP_KERNEL_ONLY T atomic_fetch_xor(T* at, T value) { return ::atomicXor(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_min(T* at, T value) { return ::atomicMin(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_max(T* at, T value) { return ::atomicMax(at, value); } \
  KB_AMP_KERNEL_ONLY T atomic_fetch_inc(T* at) { return ::atomicAdd(at, T(1)); }           \
  KB_AMP_KERNEL_ONLY T atomic_fetch_dec(T* at) { return ::atomicSub(at, T(1)); }           \
  KB_AMP_KERNEL_ONLY T atomic_exchange(T* at, T value) { return ::atomicExch(at, value); } \
  KB_AMP_KERNEL_ONLY bool atomic_compare_exchange(T* at, T* expected, T value) {           \
    const T wanted = *expected;                                                            \
    *expected = ::atomicCAS(at, wanted, value);                                            \
    return *expected == wanted;                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
KB_AMP_ATOMICS(int)
KB_AMP_ATOMICS(unsigned)
#undef KB_AMP_ATOMICS

KB_AMP_KERNEL_ONLY float atomic_exchange(float* at, float value) { return ::atomicExch(at, value); }

// In Visual Studio these work only in the debugger's emulator.
template <class... Values>
KB_AMP_LEFT_OUT("it needs Direct3D's debugger; use printf")
void direct3d_printf(const char* format, Values... values);
template <class... Values>
KB_AMP_LEFT_OUT("it needs Direct3D's debugger; use assert")
void direct3d_errorf(const char* format, Values... values);
KB_AMP_LEFT_OUT("it needs Direct3D's debugger; use assert") void direct3d_abort();

namespace direct3d {

using ::abs;
using ::umax;
using ::umin;

KB_INLINE int imax(int a, int b) { return a > b ? a : b; }
KB_INLINE int imin(int a, int b) { return a < b ? a : b; }
KB_INLINE int clamp(int x, int low, int high) { return imin(imax(x, low), high); }
KB_INLINE float clamp(float x, float low, float high) { return ::fminf(::fmaxf(x, low), high); }
KB_INLINE float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
KB_INLINE int sign(int x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
KB_INLINE float step(float edge, float x) { return x >= edge ? 1.0f : 0.0f; }
KB_INLINE float radians(float degrees) { return degrees * 0.0174532925f; }
KB_INLINE float rcp(float x) { return 1 / x; }
KB_INLINE double rcp(double x) { return 1 / x; }
KB_INLINE int mad(int a, int b, int c) { return a * b + c; }
KB_INLINE unsigned mad(unsigned a, unsigned b, unsigned c) { return a * b + c; }
KB_INLINE float mad(float a, float b, float c) { return a * b + c; }
KB_INLINE double mad(double a, double b, double c) { return a * b + c; }

KB_INLINE float smoothstep(float low, float high, float x) {
  const float t = saturate((x - low) / (high - low));
  return t * t * (3 - 2 * t);
}

KB_AMP_KERNEL_ONLY unsigned countbits(unsigned x) { return static_cast<unsigned>(__popc(x)); }
KB_AMP_KERNEL_ONLY unsigned reversebits(unsigned x) { return __brev(x); }
// The position of the lowest or highest 1, counted from bit 0, or -1 if there is none. For a negative number,
// firstbithigh finds the highest 0.
KB_AMP_KERNEL_ONLY int firstbitlow(int x) { return __ffs(x) - 1; }
KB_AMP_KERNEL_ONLY int firstbithigh(int x) { return 31 - __clz(x < 0 ? ~x : x); }

KB_AMP_LEFT_OUT("its values are Direct3D's own; write a noise function of yours") float noise(float x);

}  // namespace direct3d

}  // namespace Concurrency::inline KB_BACKEND
