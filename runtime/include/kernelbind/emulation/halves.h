// __half and __nv_bfloat16, and their pairs. CUDA gives the two formats nearly the same interface, so this header
// reads half_scalar.h and half_pair.h once for each.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/half_formats.h>
#include <kernelbind/emulation/math_functions.h>
#include <kernelbind/emulation/operands.h>

// In the built-in compiler's device code, returns the result of the PTX instruction `name` if the target has its group.
// built_in/half_instructions.h has the groups.
#define KB_TRY_INSTRUCTION(group, name, a, ...)                                                                     \
  KB_ON_GPU(                                                                                                        \
      if (kb::detail::gpu::targets<kb::detail::gpu::group<decltype(a)>>()) return kb::detail::gpu::on_halves<name>( \
          a, __VA_ARGS__))

// KB_NAMED(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#define KB_NAMED(before, after) before##half##after
#define KB_HALF __half
#define KB_PAIR __half2
#define KB_RAW __half_raw
#define KB_OTHER_HALF __nv_bfloat16
#define KB_FORMAT kb::detail::emulation::binary16
#define KB_DEVICE_ONLY_IF_BFLOAT16
#include <kernelbind/emulation/half_scalar.h>

#include <kernelbind/emulation/half_pair.h>
#undef KB_NAMED
#undef KB_HALF
#undef KB_PAIR
#undef KB_RAW
#undef KB_OTHER_HALF
#undef KB_FORMAT
#undef KB_DEVICE_ONLY_IF_BFLOAT16

#define KB_NAMED(before, after) before##bfloat16##after
#define KB_HALF __nv_bfloat16
#define KB_PAIR __nv_bfloat162
#define KB_RAW __nv_bfloat16_raw
#define KB_OTHER_HALF __half
#define KB_FORMAT kb::detail::emulation::brain16
#define KB_DEVICE_ONLY_IF_BFLOAT16 KB_DEVICE_ONLY
#include <kernelbind/emulation/half_scalar.h>

#include <kernelbind/emulation/half_pair.h>
#undef KB_NAMED
#undef KB_HALF
#undef KB_PAIR
#undef KB_RAW
#undef KB_OTHER_HALF
#undef KB_FORMAT
#undef KB_DEVICE_ONLY_IF_BFLOAT16

using half = __half;
using half2 = __half2;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

inline __half::__half(__nv_bfloat16 x) : __half(__bfloat162float(x)) {}
inline __nv_bfloat16::__nv_bfloat16(__half x) : __nv_bfloat16(__half2float(x)) {}

inline __half2 __half2half2(__half both) { return {both, both}; }
inline __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 both) { return {both, both}; }

// The bfloat16 form is only in built_in/halves.h, because nvcc has it only from compute capability 8.0.
KB_DEVICE_ONLY inline __half __hfma(__half a, __half b, __half c) {
  KB_TRY_INSTRUCTION(fused, "fma.rn", a, b, c);
  return kb::detail::emulation::fused_to_odd(a, b, c);
}
KB_DEVICE_ONLY inline __half __hfma_sat(__half a, __half b, __half c) {
  return kb::detail::emulation::saturate(__hfma(a, b, c));
}
KB_DEVICE_ONLY inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  KB_TRY_INSTRUCTION(fused, "fma.rn", a, b, c);
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
