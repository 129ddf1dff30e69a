// C++ AMP's textures, their views and their copies.
#pragma once

#include <kernelbind/amp/parts/texels.h>

namespace Concurrency::inline KB_BACKEND {

namespace graphics {

template <parts::texture_like Texture, int N>
void copy(const Texture& source, const index<N>& origin, const extent<N>& shape, void* destination, unsigned size) {
  const auto bytes = parts::bytes_in(source, origin, shape);
  parts::require(size >= bytes.extent.size(), "the destination is smaller than the texels");
  Concurrency::copy(bytes, static_cast<unsigned char*>(destination));
}

template <parts::texture_like Texture, int N>
void copy(const void* source, unsigned size, Texture&& destination, const index<N>& origin, const extent<N>& shape) {
  const auto bytes = parts::bytes_in(destination, origin, shape);
  parts::require(size >= bytes.extent.size(), "the source is smaller than the texels");
  Concurrency::copy(static_cast<const unsigned char*>(source), bytes);
}

template <parts::texture_like Texture>
void copy(const Texture& source, void* destination, unsigned size) {
  graphics::copy(source, index<Texture::rank>(), source.extent, destination, size);
}

template <parts::texture_like Texture>
void copy(const void* source, unsigned size, Texture&& destination) {
  graphics::copy(source, size, destination, index<std::remove_cvref_t<Texture>::rank>(), destination.extent);
}

template <parts::texture_like Source, parts::texture_like Destination>
void copy(const Source& source, Destination&& destination) {
  parts::require(source.extent == destination.extent, "the textures have different extents");
  Concurrency::copy(parts::private_access::view_of(source), parts::private_access::view_of(destination));
}

// Like pointers, iterators give or take the texels' stored bytes, with no conversion.
template <parts::iterator Iterator, parts::texture_like Texture>
void copy(Iterator first, Iterator last, Texture&& destination) {
  const std::vector<std::iter_value_t<Iterator>> values(first, last);
  graphics::copy(values.data(), static_cast<unsigned>(values.size() * sizeof values[0]), destination);
}

template <parts::texture_like Texture, parts::iterator Iterator>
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

  template <class... Where>
  KB_AMP_NO_MIPMAPS texture(const range& shape, unsigned bits, unsigned levels, const Where&... where);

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

  using base::get, base::operator[], base::operator();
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
class texture_view : public parts::texels<std::remove_const_t<T>, N, parts::const_like<T, unsigned char>> {
  using texel = std::remove_const_t<T>;
  using base = parts::texels<texel, N, parts::const_like<T, unsigned char>>;

 public:
  KB_INLINE texture_view(parts::const_like<T, texture<texel, N>>& source) : base(source) {}
  template <class U>
    requires(std::is_same_v<const U, T>)
  KB_INLINE texture_view(const texture_view<U, N>& other) : base(other) {}

  using base::get, base::operator[], base::operator();
  KB_INLINE void set(const index<N>& i, const texel& value) const
    requires(!std::is_const_v<T>)
  {
    this->store(i, value);
  }

  KB_AMP_NO_MIPMAPS texture_view(const texture<texel, N>& source, unsigned level, unsigned levels = 1);
  KB_AMP_NO_MIPMAPS texture_view(const texture_view& source, unsigned level, unsigned levels);
  KB_AMP_NO_MIPMAPS texel get(const index<N>& i, unsigned level) const;
  KB_AMP_NO_MIPMAPS void generate_mipmaps() const;

  template <int Filter = 0, int Address = 0, class... Arguments>
  KB_AMP_LEFT_OUT("sampling needs a kb::texture, in a KB_KERNEL")
  texel sample(const Arguments&... arguments) const;
};

class KB_AMP_LEFT_OUT("sampling needs a kb::texture, in a KB_KERNEL") sampler {};

}  // namespace graphics

}  // namespace Concurrency::inline KB_BACKEND
