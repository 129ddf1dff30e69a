// CUDA's functions for texture and surface objects.
#pragma once

#include <kernelbind/built_in/ptx.h>
#include <kernelbind/built_in/vectors.h>
#include <kernelbind/emulation/operands.h>

namespace kb::inline KB_BACKEND::detail::gpu {

// A texture instruction always gives four channels of 32 bits. This keeps those that a T has.
template <class T, class Channel>
KB_INTRINSIC T narrowed(const registers<uint4>& wide) {
  Channel channels[sizeof(T) / sizeof(Channel)];
  for (unsigned k = 0; k < sizeof(T) / sizeof(Channel); ++k) {
    channels[k] = __builtin_bit_cast(Channel, static_cast<word<Channel>>(wide.words[k]));
  }
  return __builtin_bit_cast(T, channels);
}

template <class T>
constexpr auto first_channel(T texel) {
  if constexpr (std::is_class_v<T>) {
    return texel.x;
  } else {
    return texel;
  }
}

// In `Operands`, %4 is the texture and %5 to %8 are a to d.
template <class T, text Name, text Operands, class A, class B = float, class C = float, class D = float>
KB_INTRINSIC T fetch(cudaTextureObject_t object, A a, B b = 0, C c = 0, D d = 0) {
  using channel = decltype(first_channel(T{}));
  constexpr text type = std::is_same_v<channel, float> ? ".f32" : std::is_signed_v<channel> ? ".s32" : ".u32";
  registers<uint4> wide;
  KB_ASM((text(Name, ".v4", type, Operands)) : KB_OUTPUTS(wide) : "l"(object), "r"(to_word(a)), "r"(to_word(b)),
         "r"(to_word(c)), "r"(to_word(d)));
  return narrowed<T, channel>(wide);
}

template <int N>
inline constexpr text surface_shape = N == 1   ? ".b.1d"
                                      : N == 2 ? ".b.2d"
                                               : ".b.3d";
template <int N>
inline constexpr text surface_address = N == 1   ? "[%4, {%5}]"
                                        : N == 2 ? "[%4, {%5, %6}]"
                                                 : "[%4, {%5, %6, %7, %7}]";

// Calls access<suffix>() with the suffix of an instruction for that mode, which is nearly always a constant.
template <class Access>
KB_INTRINSIC void in_mode(cudaSurfaceBoundaryMode mode, Access access) {
  if (mode == cudaBoundaryModeZero) return access.template operator()<".zero ">();
  if (mode == cudaBoundaryModeClamp) return access.template operator()<".clamp ">();
  access.template operator()<".trap ">();
}

template <class T, int N>
KB_INTRINSIC T read_surface(cudaSurfaceObject_t object, cudaSurfaceBoundaryMode mode, int x, int y = 0, int z = 0) {
  registers<T> bits;
  in_mode(mode, [&]<text Mode>() __attribute__((always_inline, nodebug)) {
    KB_ASM volatile((text("suld", surface_shape<N>, registers<T>::type, Mode, registers<T>::list, ", ",
                          surface_address<N>, ";")) : KB_OUTPUTS(bits) : "l"(object),
                    "r"(x), "r"(y), "r"(z));
  });
  return bits.value();
}

template <class T, int N>
KB_INTRINSIC void write_surface(T value, cudaSurfaceObject_t object, cudaSurfaceBoundaryMode mode, int x, int y = 0,
                                int z = 0) {
  const registers<T> bits(value);
  in_mode(mode, [&]<text Mode>() __attribute__((always_inline, nodebug)) {
    KB_ASM volatile((text("sust", surface_shape<N>, registers<T>::type, Mode, surface_address<N>, ", ",
                          registers<T>::list, ";")) : : KB_INPUTS(bits),
                    "l"(object), "r"(x), "r"(y), "r"(z));
  });
}

}  // namespace kb::inline KB_BACKEND::detail::gpu

#define KB_LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): these take lists of parameters.
#define KB_TEXTURE_READ(name, parameters, instruction, coordinates, address, ...)                                      \
  template <kb::detail::emulation::fetchable T>                                                                        \
  KB_INTRINSIC T name(cudaTextureObject_t object, KB_LIST parameters) {                                                \
    return kb::detail::gpu::fetch<T, instruction, coordinates " {%0, %1, %2, %3}, " address ";">(object, __VA_ARGS__); \
  }                                                                                                                    \
  template <kb::detail::emulation::fetchable T>                                                                        \
  KB_INTRINSIC void name(T* to, cudaTextureObject_t object, KB_LIST parameters) {                                      \
    *to = kb::detail::gpu::fetch<T, instruction, coordinates " {%0, %1, %2, %3}, " address ";">(object, __VA_ARGS__);  \
  }

#define KB_SURFACE_ENDING cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define KB_SURFACE(N, parameters, ...)                                                                            \
  template <kb::detail::emulation::storable T>                                                                    \
  KB_INTRINSIC T surf##N##Dread(cudaSurfaceObject_t object, KB_LIST parameters, KB_SURFACE_ENDING) {              \
    return kb::detail::gpu::read_surface<T, N>(object, mode, __VA_ARGS__);                                        \
  }                                                                                                               \
  template <kb::detail::emulation::storable T>                                                                    \
  KB_INTRINSIC void surf##N##Dread(T* to, cudaSurfaceObject_t object, KB_LIST parameters, KB_SURFACE_ENDING) {    \
    *to = kb::detail::gpu::read_surface<T, N>(object, mode, __VA_ARGS__);                                         \
  }                                                                                                               \
  template <kb::detail::emulation::storable T>                                                                    \
  KB_INTRINSIC void surf##N##Dwrite(T value, cudaSurfaceObject_t object, KB_LIST parameters, KB_SURFACE_ENDING) { \
    kb::detail::gpu::write_surface<T, N>(value, object, mode, __VA_ARGS__);                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

KB_TEXTURE_READ(tex1Dfetch, (int x), "tex.1d", ".s32", "[%4, {%5}]", x)
KB_TEXTURE_READ(tex1D, (float x), "tex.1d", ".f32", "[%4, {%5}]", x)
KB_TEXTURE_READ(tex2D, (float x, float y), "tex.2d", ".f32", "[%4, {%5, %6}]", x, y)
KB_TEXTURE_READ(tex3D, (float x, float y, float z), "tex.3d", ".f32", "[%4, {%5, %6, %7, %7}]", x, y, z)
KB_TEXTURE_READ(tex1DLayered, (float x, int layer), "tex.a1d", ".f32", "[%4, {%5, %6}]", layer, x)
KB_TEXTURE_READ(tex2DLayered, (float x, float y, int layer), "tex.a2d", ".f32", "[%4, {%5, %6, %7, %7}]", layer, x, y)
KB_TEXTURE_READ(texCubemap, (float x, float y, float z), "tex.cube", ".f32", "[%4, {%5, %6, %7, %7}]", x, y, z)
KB_TEXTURE_READ(tex1DLod, (float x, float level), "tex.level.1d", ".f32", "[%4, {%5}], %6", x, level)
KB_TEXTURE_READ(tex2DLod, (float x, float y, float level), "tex.level.2d", ".f32", "[%4, {%5, %6}], %7", x, y, level)
KB_TEXTURE_READ(tex3DLod, (float x, float y, float z, float level), "tex.level.3d", ".f32",
                "[%4, {%5, %6, %7, %7}], %8", x, y, z, level)
KB_SURFACE(1, (int x), x)
KB_SURFACE(2, (int x, int y), x, y)
KB_SURFACE(3, (int x, int y, int z), x, y, z)

#undef KB_SURFACE
#undef KB_SURFACE_ENDING
#undef KB_TEXTURE_READ
#undef KB_LIST
