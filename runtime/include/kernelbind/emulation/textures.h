// CUDA's texture and surface functions. On the CPU an object is the address of a kb_texels.
#pragma once

#include <kernelbind/emulation/block_level.h>
#include <kernelbind/emulation/operands.h>
#include <kernelbind/emulation/sampling.h>

namespace kb::inline KB_BACKEND::detail::emulation {

// The address of a surface's texel, or null if the boundary mode drops the access. The slowest axis of `position` comes
// first, and the last counts bytes, as CUDA's x does.
template <class T, int N>
static char* surface_texel(cudaSurfaceObject_t object, const int (&position)[N], cudaSurfaceBoundaryMode mode,
                           const char* file, int line) {
  constexpr int size = sizeof(T);
  if (position[N - 1] % size != 0) kb_block_fail(current_block, "x is not a multiple of the texel's size", file, line);
  const kb_texels& texels = texels_of(object);
  std::int64_t at = 0;
  for (int axis = 0; axis < N; ++axis) {
    const std::int64_t extent = texels.description.extents[axis];
    std::int64_t k = axis == N - 1 ? position[axis] / size : position[axis];
    if (k < 0 || k >= extent) {
      if (mode == cudaBoundaryModeZero) return nullptr;
      if (mode == cudaBoundaryModeTrap) kb_block_fail(current_block, "the position is outside the surface", file, line);
      k = k < 0 ? 0 : extent - 1;
    }
    at = at * extent + k;
  }
  return texels.data + at * size;
}

template <class T>
T load_texel(const char* texel) {
  T value{};
  if (texel) std::memcpy(&value, texel, sizeof value);
  return value;
}

template <class T>
void store_texel(char* texel, const T& value) {
  if (texel) std::memcpy(texel, &value, sizeof value);
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

#define KB_TEXTURE_FUNCTION KB_ANNOTATE("kb::texture_function") KB_DEVICE_ONLY
#define KB_LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): these take lists of parameters.
#define KB_TEXTURE_READ(name, parameters, ...)                                                  \
  template <kb::detail::emulation::fetchable T>                                                 \
  KB_TEXTURE_FUNCTION inline T name(cudaTextureObject_t object, KB_LIST parameters) {           \
    const kb_texels& texels = kb::detail::emulation::texels_of(object);                         \
    return __VA_ARGS__;                                                                         \
  }                                                                                             \
  template <kb::detail::emulation::fetchable T>                                                 \
  KB_TEXTURE_FUNCTION inline void name(T* to, cudaTextureObject_t object, KB_LIST parameters) { \
    const kb_texels& texels = kb::detail::emulation::texels_of(object);                         \
    *to = __VA_ARGS__;                                                                          \
  }

#define KB_SURFACE_ENDING cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, KB_CALL_SITE
#define KB_SURFACE(name, parameters, ...)                                                                              \
  template <kb::detail::emulation::storable T>                                                                         \
  KB_TEXTURE_FUNCTION static T name##read(cudaSurfaceObject_t object, KB_LIST parameters, KB_SURFACE_ENDING) {         \
    return kb::detail::emulation::load_texel<T>(                                                                       \
        kb::detail::emulation::surface_texel<T>(object, __VA_ARGS__, mode, file, line));                               \
  }                                                                                                                    \
  template <kb::detail::emulation::storable T>                                                                         \
  KB_TEXTURE_FUNCTION static void name##read(T* to, cudaSurfaceObject_t object, KB_LIST parameters,                    \
                                             KB_SURFACE_ENDING) {                                                      \
    *to = kb::detail::emulation::load_texel<T>(                                                                        \
        kb::detail::emulation::surface_texel<T>(object, __VA_ARGS__, mode, file, line));                               \
  }                                                                                                                    \
  template <kb::detail::emulation::storable T>                                                                         \
  KB_TEXTURE_FUNCTION static void name##write(T value, cudaSurfaceObject_t object, KB_LIST parameters,                 \
                                              KB_SURFACE_ENDING) {                                                     \
    kb::detail::emulation::store_texel(kb::detail::emulation::surface_texel<T>(object, __VA_ARGS__, mode, file, line), \
                                       value);                                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

KB_TEXTURE_READ(tex1Dfetch, (int x),
                kb::detail::emulation::read_texel<T>(texels, x < texels.description.extents[0] ? x : -1))
KB_TEXTURE_READ(tex1D, (float x), kb::detail::emulation::sample<T>(texels, {x}))
KB_TEXTURE_READ(tex2D, (float x, float y), kb::detail::emulation::sample<T>(texels, {y, x}))
KB_TEXTURE_READ(tex3D, (float x, float y, float z), kb::detail::emulation::sample<T>(texels, {z, y, x}))
KB_SURFACE(surf1D, (int x), {x})
KB_SURFACE(surf2D, (int x, int y), {y, x})
KB_SURFACE(surf3D, (int x, int y, int z), {z, y, x})

#ifdef KB_PARSE
// The forms for sparse textures, which the CPU lacks. They are declared so that code which uses them is GPU-only.
template <class T>
KB_TEXTURE_FUNCTION KB_ANNOTATE("kb::gpu_only") T tex2D(cudaTextureObject_t object, float x, float y, bool* resident);
template <class T>
KB_TEXTURE_FUNCTION KB_ANNOTATE("kb::gpu_only") T
    tex3D(cudaTextureObject_t object, float x, float y, float z, bool* resident);
#endif

#undef KB_SURFACE
#undef KB_SURFACE_ENDING
#undef KB_TEXTURE_READ
#undef KB_LIST
#undef KB_TEXTURE_FUNCTION
