// threadIdx and the other built-in variables.
#pragma once

#include <kernelbind/built_in/vectors.h>

// Each member reads a special register. Unlike Clang's own variables, these can be copied, as nvcc's can.
#define KB_AXIS(axis, special)                                                                     \
  static KB_INTRINSIC unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); } \
  __declspec(property(get = read_##axis)) unsigned axis;
#define KB_VARIABLE(name, special)                            \
  struct kb_##name {                                          \
    KB_AXIS(x, special)                                       \
    KB_AXIS(y, special)                                       \
    KB_AXIS(z, special)                                       \
    KB_INTRINSIC operator uint3() const { return {x, y, z}; } \
    KB_INTRINSIC operator dim3() const { return {x, y, z}; }  \
  };                                                          \
  static constexpr kb_##name name;

KB_VARIABLE(threadIdx, tid)
KB_VARIABLE(blockIdx, ctaid)
KB_VARIABLE(blockDim, ntid)
KB_VARIABLE(gridDim, nctaid)
static constexpr int warpSize = 32;

#undef KB_VARIABLE
#undef KB_AXIS
