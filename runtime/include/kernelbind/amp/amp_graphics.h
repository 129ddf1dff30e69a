// C++ AMP's textures. Their bits per scalar are chosen at run time, so they are packed into linear memory.
#pragma once

#include <kernelbind/amp/amp_short_vectors.h>

#if KB_NVCC
#include <cuda_fp16.h>
#endif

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

// What a texture and its views share. Byte is const where they only read.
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

  Concurrency::extent<N> extent;
  unsigned bits_per_scalar_element;
  unsigned data_length;

 protected:
  friend insides;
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
  KB_INLINE T load(const index<N>& i) const {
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
concept textured = requires(std::remove_cvref_t<Texture>* texture) { test_texels(texture); };

// The bytes of a box of texels.
template <class Texture, int N>
auto bytes_in(const Texture& texture, index<N> origin, extent<N> shape) {
  const int texel = static_cast<int>(texture.data_length / texture.extent.size());
  origin[N - 1] *= texel;
  shape[N - 1] *= texel;
  return insides::view_of(texture).section(origin, shape);
}

}  // namespace parts

namespace graphics {

template <parts::textured Texture, int N>
void copy(const Texture& source, const index<N>& origin, const extent<N>& shape, void* destination, unsigned size) {
  const auto bytes = parts::bytes_in(source, origin, shape);
  parts::require(size >= bytes.extent.size(), "the destination is smaller than the texels");
  Concurrency::copy(bytes, static_cast<unsigned char*>(destination));
}

template <parts::textured Texture, int N>
void copy(const void* source, unsigned size, Texture&& destination, const index<N>& origin, const extent<N>& shape) {
  const auto bytes = parts::bytes_in(destination, origin, shape);
  parts::require(size >= bytes.extent.size(), "the source is smaller than the texels");
  Concurrency::copy(static_cast<const unsigned char*>(source), bytes);
}

template <parts::textured Texture>
void copy(const Texture& source, void* destination, unsigned size) {
  graphics::copy(source, index<Texture::rank>(), source.extent, destination, size);
}

template <parts::textured Texture>
void copy(const void* source, unsigned size, Texture&& destination) {
  graphics::copy(source, size, destination, index<std::remove_cvref_t<Texture>::rank>(), destination.extent);
}

template <parts::textured Source, parts::textured Destination>
void copy(const Source& source, Destination&& destination) {
  parts::require(source.extent == destination.extent, "the textures have different extents");
  Concurrency::copy(parts::insides::view_of(source), parts::insides::view_of(destination));
}

// Iterators give the bytes as they are, like pointers.
template <parts::iterator Iterator, parts::textured Texture>
void copy(Iterator first, Iterator last, Texture&& destination) {
  const std::vector<std::iter_value_t<Iterator>> values(first, last);
  graphics::copy(values.data(), static_cast<unsigned>(values.size() * sizeof values[0]), destination);
}

template <parts::textured Texture, parts::iterator Iterator>
void copy(const Texture& source, Iterator first) {
  std::vector<std::iter_value_t<Iterator>> values(source.data_length / sizeof(std::iter_value_t<Iterator>));
  graphics::copy(source, values.data(), static_cast<unsigned>(values.size() * sizeof values[0]));
  std::copy(values.begin(), values.end(), first);
}

template <class... Arguments>
  requires requires(Arguments&... arguments) { graphics::copy(arguments...); }
completion_future copy_async(Arguments&&... arguments) {
  graphics::copy(arguments...);
  return completion_future(true);
}

template <class T, int N>
class texture : public parts::texels<T, N> {
  using base = parts::texels<T, N>;
  using range = Concurrency::extent<N>;
  using place = Concurrency::accelerator_view;

 public:
  explicit texture(const range& shape, const place& where = accelerator().default_view)
      : texture(shape, base::own_bits, where) {}
  texture(const range& shape, unsigned bits, const place& where = accelerator().default_view)
      : base(shape, bits), accelerator_view(where) {}
  texture(const range& shape, const void* source, unsigned size, unsigned bits,
          const place& where = accelerator().default_view)
      : texture(shape, bits, where) {
    graphics::copy(source, size, *this);
  }
  template <parts::iterator Iterator>
  texture(const range& shape, Iterator first, Iterator last, const place& where = accelerator().default_view)
      : texture(shape, where) {
    graphics::copy(first, last, *this);
  }

  template <class... Rest>
    requires(N == 1)
  explicit(sizeof...(Rest) == 0) texture(int e0, Rest&&... rest) : texture(range(e0), rest...) {}
  template <class... Rest>
    requires(N == 2)
  texture(int e0, int e1, Rest&&... rest) : texture(range(e0, e1), rest...) {}
  template <class... Rest>
    requires(N == 3)
  texture(int e0, int e1, int e2, Rest&&... rest) : texture(range(e0, e1, e2), rest...) {}

  texture(const texture& other) : texture(other, other.accelerator_view) {}
  texture(const texture& other, const place& where) : texture(other.extent, other.bits_per_scalar_element, where) {
    graphics::copy(other, *this);
  }
  texture(texture&& other) = default;
  texture& operator=(texture&& other) = default;
  texture& operator=(const texture& other) { return *this = texture(other); }
  ~texture() = default;

  KB_INLINE const T get(const index<N>& i) const { return this->load(i); }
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
  KB_INLINE void set(const index<N>& i, const T& value) { this->store(i, value); }

  template <class Destination>
  void copy_to(Destination&& destination) const {
    graphics::copy(*this, destination);
  }
  place get_accelerator_view() const { return accelerator_view; }

  place accelerator_view;
};

template <class T, int N>
class writeonly_texture_view : public parts::texels<T, N> {
 public:
  KB_INLINE writeonly_texture_view(texture<T, N>& source) : parts::texels<T, N>(source) {}

  KB_INLINE void set(const index<N>& i, const T& value) const { this->store(i, value); }
};

template <class T, int N>
class texture_view : public parts::texels<std::remove_const_t<T>, N,
                                          std::conditional_t<std::is_const_v<T>, const unsigned char, unsigned char>> {
  using texel = std::remove_const_t<T>;

 public:
  KB_INLINE texture_view(std::conditional_t<std::is_const_v<T>, const texture<texel, N>, texture<texel, N>>& source)
      : texture_view::texels(source) {}
  template <class U>
    requires(std::is_same_v<const U, T>)
  KB_INLINE texture_view(const texture_view<U, N>& other) : texture_view::texels(other) {}

  KB_INLINE const texel get(const index<N>& i) const { return this->load(i); }
  KB_INLINE const texel operator[](const index<N>& i) const { return get(i); }
  KB_INLINE const texel operator[](int i) const
    requires(N == 1)
  {
    return get(index<1>(i));
  }
  template <class... Position>
  KB_INLINE const texel operator()(const Position&... position) const {
    return get(index<N>(position...));
  }
  KB_INLINE void set(const index<N>& i, const texel& value) const
    requires(!std::is_const_v<T>)
  {
    this->store(i, value);
  }

  template <int Filter = 0, int Address = 0, class... Arguments>
  KB_AMP_LEFT_OUT("sampling needs a kb::texture, in a KB_KERNEL")
  texel sample(const Arguments&... arguments) const;
};

class KB_AMP_LEFT_OUT("sampling needs a kb::texture, in a KB_KERNEL") sampler {};

}  // namespace graphics

}  // namespace Concurrency::inline KB_BACKEND
