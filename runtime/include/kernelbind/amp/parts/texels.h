// What C++ AMP's textures and their views share. Bits per scalar are chosen at run time, so texels are packed bytes.
#pragma once

#include <kernelbind/amp/amp_short_vectors.h>

#if KB_NVCC
#include <cuda_fp16.h>
#endif

#define KB_AMP_NO_MIPMAPS KB_AMP_LEFT_OUT("there are no mipmaps here; keep each level in a texture of its own")

namespace Concurrency::inline KB_BACKEND {

namespace parts {

// How a scalar is stored in fewer bits than its own. What does not fit saturates.
template <class Scalar, int Bits>
struct packed {
  static constexpr bool is_float = std::is_same_v<Scalar, float>;
  static constexpr bool is_signed = std::is_same_v<Scalar, int> || std::is_same_v<Scalar, graphics::norm>;
  using bits = std::conditional_t<Bits == 8, std::int8_t, std::int16_t>;
  using stored = std::conditional_t<is_signed, bits, std::make_unsigned_t<bits>>;
  static constexpr stored least = std::numeric_limits<stored>::min(), most = std::numeric_limits<stored>::max();

  KB_INLINE static Scalar load(const unsigned char* texel, int k) {
    const stored value = reinterpret_cast<const stored*>(texel)[k];
    if constexpr (is_float)
      return __half2float(__ushort_as_half(value));
    else if constexpr (std::is_class_v<Scalar>)
      return Scalar(static_cast<float>(value) / most);
    else
      return static_cast<Scalar>(value);
  }

  KB_INLINE static void store(unsigned char* texel, int k, Scalar value) {
    stored& to = reinterpret_cast<stored*>(texel)[k];
    if constexpr (is_float)
      to = __half_as_ushort(__float2half(value));
    else if constexpr (std::is_class_v<Scalar>)
      to = static_cast<stored>(::rintf(static_cast<float>(value) * most));
    else
      to = value > Scalar{most} ? most : value > Scalar{least} ? static_cast<stored>(value) : least;
  }
};

// The base of textures and their views. Byte is const in a view that only reads.
template <class T, int N, class Byte = unsigned char>
class texels {
  static_assert(N >= 1 && N <= 3, "a texture has rank 1, 2 or 3");

 protected:
  using scalar = typename graphics::short_vector_traits<T>::value_type;
  static constexpr int scalars = graphics::short_vector_traits<T>::size;
  static constexpr unsigned own_bits = sizeof(scalar) * 8;

 public:
  static constexpr int rank = N;
  using value_type = T;

  KB_INLINE Concurrency::extent<N> get_extent() const { return extent; }
  unsigned get_bits_per_scalar_element() const { return bits_per_scalar_element; }
  unsigned get_data_length() const { return data_length; }

  KB_AMP_NO_MIPMAPS unsigned get_mipmap_levels() const;
  KB_AMP_NO_MIPMAPS Concurrency::extent<N> get_mipmap_extent(unsigned level) const;
  KB_AMP_NO_MIPMAPS static const unsigned mipmap_levels;

  Concurrency::extent<N> extent;
  unsigned bits_per_scalar_element;
  unsigned data_length;

 protected:
  friend private_access;
  template <class, int, class>
  friend class texels;

  texels(const Concurrency::extent<N>& shape, unsigned bits)
      : extent(shape),
        bits_per_scalar_element(checked(bits)),
        data_length(shape.size() * scalars * (bits / 8)),
        view_(in_bytes(shape, scalars * static_cast<int>(bits) / 8)) {}

  template <class Other>
  KB_INLINE explicit texels(const texels<T, N, Other>& other)
      : extent(other.extent),
        bits_per_scalar_element(other.bits_per_scalar_element),
        data_length(other.data_length),
        view_(other.view_) {}

  // As in Direct3D, a read outside gives zero, and a write there does nothing.
  KB_INLINE const T get(const index<N>& i) const {
    T value{};
    if (!extent.contains(i)) return value;
    const unsigned char* texel = address<const unsigned char>(i);
    if (bits_per_scalar_element == own_bits) return *reinterpret_cast<const T*>(texel);
    for (int k = 0; k < scalars; ++k) {
      component(value, k) =
          bits_per_scalar_element == 8 ? packed<scalar, 8>::load(texel, k) : packed<scalar, 16>::load(texel, k);
    }
    return value;
  }

  KB_INLINE const T operator[](const index<N>& i) const { return get(i); }
  KB_INLINE const T operator[](int i) const
    requires(N == 1)
  {
    return get(index<1>(i));
  }
  template <class... Position>
  KB_INLINE const T operator()(const Position&... position) const {
    return get(index<N>(position...));
  }

  KB_INLINE void store(const index<N>& i, const T& value) const {
    if (!extent.contains(i)) return;
    unsigned char* texel = address<unsigned char>(i);
    if (bits_per_scalar_element == own_bits) return void(*reinterpret_cast<T*>(texel) = value);
    for (int k = 0; k < scalars; ++k) {
      bits_per_scalar_element == 8 ? packed<scalar, 8>::store(texel, k, component(value, k))
                                   : packed<scalar, 16>::store(texel, k, component(value, k));
    }
  }

  array_view<Byte, N> view_;  // Its last axis counts bytes.

 private:
  static unsigned checked(unsigned bits) {
    const bool is_narrow = (bits == 16 && own_bits == 32) || (bits == 8 && !std::is_floating_point_v<scalar>);
    if (is_narrow || (bits == own_bits && !std::is_class_v<scalar>)) return bits;
    throw unsupported_feature(
        ("a texture of this type cannot have " + std::to_string(bits) + " bits per scalar").c_str());
  }

  static Concurrency::extent<N> in_bytes(Concurrency::extent<N> shape, int texel) {
    require(volume(shape) >= 1 && volume(shape) * texel <= std::numeric_limits<int>::max(),
            "a texture must have 1 byte to 2 GiB");
    shape[N - 1] *= texel;
    return shape;
  }

  template <class Access>
  KB_INLINE Access* address(index<N> i) const {
    i[N - 1] *= scalars * static_cast<int>(bits_per_scalar_element) / 8;
    return &array_view<Access, N>(view_)[i];
  }
};

template <class T, int N, class Byte>
std::true_type test_texels(const texels<T, N, Byte>*);

template <class Texture>
concept texture_like = requires(std::remove_cvref_t<Texture>* texture) { test_texels(texture); };

// The bytes of a box of texels.
template <class Texture, int N>
auto bytes_in(const Texture& texture, index<N> origin, extent<N> shape) {
  const int texel = static_cast<int>(texture.data_length / texture.extent.size());
  origin[N - 1] *= texel;
  shape[N - 1] *= texel;
  return private_access::view_of(texture).section(origin, shape);
}

}  // namespace parts

}  // namespace Concurrency::inline KB_BACKEND
