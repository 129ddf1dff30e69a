// The scalar intrinsics that Clang's headers leave to the toolkit.
#pragma once

#include <kernelbind/built_in/maths.h>
#include <kernelbind/built_in/ptx.h>
#include <kernelbind/built_in/vectors.h>

#define KB_FUNNEL_SHIFT(name, instruction)                                    \
  KB_INTRINSIC unsigned name(unsigned low, unsigned high, unsigned shift) {   \
    return kb::detail::gpu::compute<instruction, unsigned>(low, high, shift); \
  }
KB_FUNNEL_SHIFT(__funnelshift_l, "shf.l.wrap.b32")
KB_FUNNEL_SHIFT(__funnelshift_lc, "shf.l.clamp.b32")
KB_FUNNEL_SHIFT(__funnelshift_r, "shf.r.wrap.b32")
KB_FUNNEL_SHIFT(__funnelshift_rc, "shf.r.clamp.b32")
#undef KB_FUNNEL_SHIFT

#define KB_DOT_PRODUCT(T, Bytes, instruction)                                                       \
  KB_INTRINSIC T __dp4a(T a, T b, T sum) {                                                          \
    if (kb::detail::gpu::targets<61>()) return kb::detail::gpu::compute<instruction, T>(a, b, sum); \
    const auto p = __builtin_bit_cast(Bytes, a), q = __builtin_bit_cast(Bytes, b);                  \
    return static_cast<unsigned>(sum) + (p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w);            \
  }                                                                                                 \
  KB_INTRINSIC T __dp4a(Bytes a, Bytes b, T sum) {                                                  \
    return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);                         \
  }
KB_DOT_PRODUCT(int, char4, "dp4a.s32.s32")
KB_DOT_PRODUCT(unsigned, uchar4, "dp4a.u32.u32")
#undef KB_DOT_PRODUCT

KB_INTRINSIC float __tanhf(float x) {
  return kb::detail::gpu::targets<75>() ? kb::detail::gpu::compute<"tanh.approx.f32", float>(x) : tanhf(x);
}

static KB_INTRINSIC clock_t clock() { return static_cast<clock_t>(clock64()); }

// A using-declaration names only the overloads that come before it.
namespace std {
using ::clock, ::memcpy, ::memset;
}

// The sleep may be as short as no time at all.
KB_INTRINSIC void __nanosleep(unsigned nanoseconds) {
  if (kb::detail::gpu::targets<70>()) asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

// Inline PTX needs these for the addresses of its operands.
#define KB_ADDRESS_SPACE(Name, name, ptx_name, number)                                                  \
  KB_INTRINSIC unsigned __is##Name(const void* pointer) { return __nvvm_isspacep_##ptx_name(pointer); } \
  KB_INTRINSIC size_t __cvta_generic_to_##name(const void* pointer) {                                   \
    return (size_t)(const void __attribute__((address_space(number)))*)pointer;                         \
  }                                                                                                     \
  KB_INTRINSIC void* __cvta_##name##_to_generic(size_t address) {                                       \
    return (void*)(void __attribute__((address_space(number)))*)address;                                \
  }
KB_ADDRESS_SPACE(Global, global, global, 1)
KB_ADDRESS_SPACE(Shared, shared, shared, 3)
KB_ADDRESS_SPACE(Constant, constant, const, 4)
KB_ADDRESS_SPACE(Local, local, local, 5)
#undef KB_ADDRESS_SPACE
