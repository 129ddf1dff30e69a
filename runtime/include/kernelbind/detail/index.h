// kb::index and kb::shape.
#pragma once

#include <kernelbind/detail/config.h>

#include <cstdint>
#include <type_traits>
#include <utility>

// The inline namespace keeps the linker from merging one back end's copy of a function with the other's.
namespace kb::inline KB_BACKEND {

/// A position in a range of rank N. It cannot be changed.
template <int N>
class index {
  static_assert(N >= 1 && N <= 3, "an index has rank 1, 2 or 3");

 public:
  template <class... Ints>
    requires(sizeof...(Ints) == N && (std::is_convertible_v<Ints, std::int64_t> && ...))
  KB_INLINE constexpr explicit(N == 1) index(Ints... position) : position_{static_cast<std::int64_t>(position)...} {}
  index(const index&) = default;
  index& operator=(const index&) = delete;

  /// Axis 0 is the slowest.
  KB_INLINE constexpr std::int64_t operator[](int axis) const { return position_[axis]; }

  /// For `auto [y, x] = i`.
  template <std::size_t Axis>
  KB_INLINE constexpr std::int64_t get() const {
    return position_[Axis];
  }

  KB_INLINE constexpr operator std::int64_t() const
    requires(N == 1)
  {
    return position_[0];
  }

 private:
  std::int64_t position_[N];
};

/// The extents of a view or a range. Axis 0 is the slowest.
template <int N>
struct shape {
  std::int64_t extents[N];

  KB_INLINE constexpr std::int64_t operator[](int axis) const { return extents[axis]; }

  KB_INLINE constexpr std::int64_t size() const {
    std::int64_t product = extents[0];
    for (int axis = 1; axis < N; ++axis) product *= extents[axis];
    return product;
  }

  KB_INLINE constexpr bool operator==(const shape& other) const {
    bool same = true;
    for (int axis = 0; axis < N; ++axis) same = same && extents[axis] == other.extents[axis];
    return same;
  }
};

}  // namespace kb::inline KB_BACKEND

template <int N>
struct std::tuple_size<kb::index<N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t Axis, int N>
struct std::tuple_element<Axis, kb::index<N>> {
  using type = std::int64_t;
};
