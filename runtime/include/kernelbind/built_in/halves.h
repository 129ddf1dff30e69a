// __half and __nv_bfloat16: the CPU's types and functions over the GPU's instructions, and what only a GPU has.
#pragma once

#include <kernelbind/built_in/atomics.h>
#include <kernelbind/built_in/half_instructions.h>
#include <kernelbind/built_in/warp.h>

KB_BEGIN_BOTH_SIDES
#include <kernelbind/emulation/halves.h>
KB_END_BOTH_SIDES

KB_INTRINSIC __nv_bfloat16 __hfma(__nv_bfloat16 a, __nv_bfloat16 b, __nv_bfloat16 c) {
  KB_TRY_INSTRUCTION(fused, "fma.rn", a, b, c);
  return kb::detail::emulation::fused_to_odd(a, b, c);
}
KB_INTRINSIC __nv_bfloat162 __hfma2(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {
  KB_TRY_INSTRUCTION(fused, "fma.rn", a, b, c);
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KB_SHUFFLES_AND_ATOMIC(T, target, add)                                            \
  KB_EACH_SHUFFLE(KB_SHUFFLE, T)                                                          \
  KB_INTRINSIC T atomicAdd(T* address, T value) {                                         \
    using namespace kb::detail::gpu;                                                      \
    if (targets<target>()) return atom<text(".add.noftz", half_type<T>)>(address, value); \
    return update(address, [value](T old) { return add(old, value); });                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
KB_SHUFFLES_AND_ATOMIC(__half, 70, __hadd_rn)
KB_SHUFFLES_AND_ATOMIC(__half2, 60, __hadd2_rn)
KB_SHUFFLES_AND_ATOMIC(__nv_bfloat16, 90, __hadd_rn)
KB_SHUFFLES_AND_ATOMIC(__nv_bfloat162, 90, __hadd2_rn)
#undef KB_SHUFFLES_AND_ATOMIC
