// Stands in for the CUDA header of this name where nvcc is not the compiler.
#pragma once

#include <kernelbind/emulation/vocabulary.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = float2;

// NOLINTBEGIN(bugprone-macro-parentheses): C and T are types.
#define KB_COMPLEX(C, T, f)                                                                  \
  KB_INLINE C make_##C(T real, T imaginary) { return {real, imaginary}; }                    \
  KB_INLINE T cuCreal##f(C z) { return z.x; }                                                \
  KB_INLINE T cuCimag##f(C z) { return z.y; }                                                \
  KB_INLINE C cuConj##f(C z) { return {z.x, -z.y}; }                                         \
  KB_INLINE C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                         \
  KB_INLINE C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                         \
  KB_INLINE C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  KB_INLINE C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }             \
  KB_INLINE T cuCabs##f(C z) { return std::hypot(z.x, z.y); }                                \
  KB_INLINE C cuCdiv##f(C a, C b) {                                                          \
    const T scale = 1 / (std::abs(b.x) + std::abs(b.y)); /* Keeps the squares in range. */   \
    const C unit{b.x * scale, b.y * scale};                                                  \
    const C product = cuCmul##f({a.x * scale, a.y * scale}, cuConj##f(unit));                \
    const T norm = unit.x * unit.x + unit.y * unit.y;                                        \
    return {product.x / norm, product.y / norm};                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
KB_COMPLEX(cuFloatComplex, float, f)
KB_COMPLEX(cuDoubleComplex, double, )
#undef KB_COMPLEX

KB_INLINE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
KB_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
KB_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}
