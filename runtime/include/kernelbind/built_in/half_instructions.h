// The GPU's instructions for 16-bit floats. The functions of emulation/halves.h try these before their own arithmetic.
#pragma once

#include <kernelbind/built_in/ptx.h>
#include <kernelbind/emulation/operands.h>

#include <cmath>

KB_BEGIN_BOTH_SIDES
#include <kernelbind/emulation/rounding.h>
KB_END_BOTH_SIDES

namespace kb::inline KB_BACKEND::detail::emulation {
struct binary16;
}

namespace kb::inline KB_BACKEND::detail::gpu {

template <class T>
inline constexpr bool is_bfloat16 = emulation::one_of<T, __nv_bfloat16, __nv_bfloat162>;

template <class T>
inline constexpr text half_type(is_bfloat16<T> ? ".bf16" : ".f16", sizeof(T) == 4 ? "x2" : "");

// The first target with each group of instructions. Only Tegra has compute capability 5.3, so halves wait for 6.0.
template <class T>
inline constexpr int arithmetic = is_bfloat16<T> ? 90 : 60;
template <class T>
inline constexpr int fused = is_bfloat16<T> ? 80 : 60;
template <class T>
inline constexpr int extremes = 80;

template <text Name, class T, class... Rest>
KB_INTRINSIC T on_halves(T first, Rest... rest) {
  return compute<text(Name, half_type<T>), T>(first, rest...);
}

// Every GPU converts any number to a half, in each mode. Of the conversions to bfloat16 only the common one is native.
template <class Format, emulation::rounding Mode, class T>
KB_INTRINSIC bool can_encode() {
  return std::is_same_v<Format, emulation::binary16> ||
         (Mode == emulation::rounding::rn && std::is_same_v<T, float> && targets<80>());
}

template <class Format, emulation::rounding Mode, class T>
KB_INTRINSIC unsigned short encode(T x) {
  using enum emulation::rounding;
  constexpr text mode = Mode == rn ? ".rn" : Mode == rz ? ".rz" : Mode == ru ? ".rp" : ".rm";
  constexpr text format = std::is_same_v<Format, emulation::binary16> ? ".f16" : ".bf16";
  constexpr text kind = std::is_floating_point_v<T> ? ".f" : std::is_signed_v<T> ? ".s" : ".u";
  constexpr text width = sizeof(T) == 2 ? "16" : sizeof(T) == 4 ? "32" : "64";
  return compute<text("cvt", mode, format, kind, width), unsigned short>(x);
}

}  // namespace kb::inline KB_BACKEND::detail::gpu
