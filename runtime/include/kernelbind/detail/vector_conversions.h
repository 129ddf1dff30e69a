// The forms of make_float3 and its like that CUDA leaves to helper_math.h: from a scalar, and from another vector.
#pragma once

#include <kernelbind/detail/fallback_argument.h>
#include <kernelbind/emulation/vocabulary.h>

#include <type_traits>

// CUDA 13 deprecates double4 and its like.
#ifdef __NV_SILENCE_DEPRECATION_BEGIN
__NV_SILENCE_DEPRECATION_BEGIN
#endif

namespace kb::inline KB_BACKEND::detail::conversions {

// How many elements V has, or 0 if it is not one of CUDA's vectors of two to four.
template <class V>
inline constexpr int width = 0;
template <>
inline constexpr int width<dim3> = 3;
#if KB_CLANG_CUDA
// The built-in GPU compiler has a type for each of these variables.
template <class V>
  requires std::is_same_v<V, kb_threadIdx> || std::is_same_v<V, kb_blockIdx> || std::is_same_v<V, kb_blockDim> ||
               std::is_same_v<V, kb_gridDim>
inline constexpr int width<V> = 3;
#endif

// A parameter that makes a V of a scalar, or of a vector of Least to Most elements. It ranks as fallback_argument does.
template <class V, int Least = 2, int Most = 4>
struct source_of {
  using element = decltype(V::x);

  template <class From>
    requires(Most == 4 && std::is_convertible_v<const From&, element>)
  KB_INLINE source_of(const From& scalar) {
    value.x = value.y = static_cast<element>(scalar);
    if constexpr (width<V> > 2) value.z = value.x;
    if constexpr (width<V> > 3) value.w = value.x;
  }

  template <class From>
    requires(width<From> >= Least && width<From> <= Most)
  KB_INLINE source_of(const From& vector) {
    value.x = static_cast<element>(vector.x);
    value.y = static_cast<element>(vector.y);
    if constexpr (width<V> > 2 && width<From> > 2) value.z = static_cast<element>(vector.z);
    if constexpr (width<V> > 3 && width<From> > 3) value.w = static_cast<element>(vector.w);
  }

  V value{};
};

}  // namespace kb::inline KB_BACKEND::detail::conversions

#define KB_CONVERT(V, count)                                                                    \
  template <>                                                                                   \
  inline constexpr int kb::detail::conversions::width<V> = count;                               \
  template <int&... NeverGiven, class Vector = V>                                               \
  KB_INLINE V make_##V(kb::detail::conversions::source_of<std::type_identity_t<Vector>> from) { \
    return from.value;                                                                          \
  }

#define KB_APPEND(V, count, last)                                                                       \
  template <int&... NeverGiven, class Vector = V>                                                       \
  KB_INLINE V make_##V(                                                                                 \
      kb::detail::conversions::source_of<std::type_identity_t<Vector>, (count) - 1, (count) - 1> first, \
      kb::detail::fallback_argument<decltype(Vector::x)> element) {                                     \
    first.value.last = element.value;                                                                   \
    return first.value;                                                                                 \
  }

#define KB_CONVERSIONS(stem) \
  KB_CONVERT(stem##2, 2)     \
  KB_CONVERT(stem##3, 3)     \
  KB_CONVERT(stem##4, 4)     \
  KB_APPEND(stem##3, 3, z)   \
  KB_APPEND(stem##4, 4, w)

KB_CONVERSIONS(char)
KB_CONVERSIONS(uchar)
KB_CONVERSIONS(short)
KB_CONVERSIONS(ushort)
KB_CONVERSIONS(int)
KB_CONVERSIONS(uint)
KB_CONVERSIONS(long)
KB_CONVERSIONS(ulong)
KB_CONVERSIONS(longlong)
KB_CONVERSIONS(ulonglong)
KB_CONVERSIONS(float)
KB_CONVERSIONS(double)
#if !KB_NVCC || __CUDACC_VER_MAJOR__ >= 13
KB_CONVERT(double4_16a, 4)
KB_CONVERT(double4_32a, 4)
KB_APPEND(double4_16a, 4, w)
KB_APPEND(double4_32a, 4, w)
#endif

#undef KB_CONVERSIONS
#undef KB_APPEND
#undef KB_CONVERT

#ifdef __NV_SILENCE_DEPRECATION_END
__NV_SILENCE_DEPRECATION_END
#endif
