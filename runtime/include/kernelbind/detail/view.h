// kb::view, through which kernels reach arrays.
#pragma once

#include <kernelbind/detail/checks.h>
#include <kernelbind/detail/index.h>

namespace kb::inline KB_BACKEND {

namespace detail {

struct view_factory;

}  // namespace detail

/// A row-major array of rank N that the caller owns. Its rows may be padded. Copy it freely.
template <class T, int N = 1>
class view {
  static_assert(N >= 1 && N <= 3, "a view has rank 1, 2 or 3");
  using int64 = std::int64_t;
  using byte = std::conditional_t<std::is_const_v<T>, const char, char>;

 public:
  using value_type = std::remove_const_t<T>;

  template <class U>
    requires(std::is_same_v<const U, T> && !std::is_const_v<U>)
  KB_INLINE view(const view<U, N>& other) : bytes_(other.bytes_), shape_(other.shape_), narrow_(other.narrow_) {
    for (int axis = 0; axis < N; ++axis) strides_[axis] = other.strides_[axis];
  }

  KB_INLINE T& operator[](detail::subscript<std::conditional_t<N == 1, int64, index<N>>> i) const {
    return at(index<N>(KB_SUBSCRIPT(i)) KB_SITE(i));
  }

  template <class... Ints>
    requires(sizeof...(Ints) + 1 == N)
  KB_INLINE T& operator()(detail::subscript<int64> first, Ints... rest) const {
    return at(index<N>(KB_SUBSCRIPT(first), rest...) KB_SITE(first));
  }

  /// The element nearest to a position that may lie outside. The view must not be empty.
  template <class... Ints>
    requires(sizeof...(Ints) + 1 == N)
  KB_INLINE T& clamped(detail::subscript<int64> first, Ints... rest) const {
    const index<N> i(KB_SUBSCRIPT(first), rest...);
    if constexpr (N == 1) return nearest(index<1>(clamp(i, 0)) KB_SITE(first));
    if constexpr (N == 2) return nearest(index<2>(clamp(i, 0), clamp(i, 1)) KB_SITE(first));
    if constexpr (N == 3) return nearest(index<3>(clamp(i, 0), clamp(i, 1), clamp(i, 2)) KB_SITE(first));
  }

  /// The elements at one position of the slowest axis: a row of a matrix, or a plane of a volume.
  template <int Rank = N - 1>
    requires(Rank > 0 && Rank == N - 1)
  KB_INLINE view<T, Rank> row(detail::subscript<int64> position) const {
    bool is_inside = true;
#if KB_CHECKS
    is_inside = detail::check_bounds(index<1>(position.value), kb::shape<1>{{shape_[0]}}, position.where);
#endif
    view<T, Rank> part;
    part.bytes_ = bytes_ + (is_inside ? KB_SUBSCRIPT(position) : 0) * strides_[0];
    part.narrow_ = narrow_;
    for (int axis = 0; axis < Rank; ++axis) {
      part.shape_.extents[axis] = is_inside ? shape_[axis + 1] : 0;
      part.strides_[axis] = strides_[axis + 1];
    }
    return part;
  }

  /// `length` elements from `start` on. For rank 2 or 3, that many rows or planes.
  KB_INLINE view slice(detail::subscript<int64> start, int64 length) const {
    bool is_inside = true;
#if KB_CHECKS
    is_inside = detail::check_stretch(start.value, length, shape_[0], start.where);
#endif
    view part = *this;
    part.bytes_ += (is_inside ? KB_SUBSCRIPT(start) : 0) * (N == 1 ? int64{sizeof(T)} : strides_[0]);
    part.shape_.extents[0] = is_inside ? length : 0;
    return part;
  }

  /// The iterators of rank 1.
  KB_INLINE T* begin() const
    requires(N == 1)
  {
    return data();
  }
  KB_INLINE T* end() const
    requires(N == 1)
  {
    return data() + size();
  }

  KB_INLINE int64 size() const { return shape_.size(); }
  KB_INLINE int64 extent(int axis) const { return shape_[axis]; }
  KB_INLINE kb::shape<N> shape() const { return shape_; }

  /// The first element. A view whose data() the kernel uses arrives without padding.
  KB_INLINE T* data() const { return reinterpret_cast<T*>(bytes_); }

 private:
  friend detail::view_factory;
  template <class, int>
  friend class view;

  view() = default;

  KB_INLINE int64 clamp(const index<N>& i, int axis) const {
#ifdef __CUDA_ARCH__
    if (narrow_) {
      const auto edge = static_cast<std::uint32_t>(shape_[axis] - 1) & ~static_cast<std::uint32_t>(i[axis] >> 63);
      const bool inside = static_cast<std::uint64_t>(i[axis]) < static_cast<std::uint64_t>(shape_[axis]);
      std::uint32_t position = inside ? static_cast<std::uint32_t>(i[axis]) : edge;
      // Hides the value from nvcc, which would otherwise widen it to 64 bits again and spend three instructions on an
      // address, not one.
      asm("" : "+r"(position));
      return position;
    }
#endif
    const int64 below = i[axis] < shape_[axis] - 1 ? i[axis] : shape_[axis] - 1;
    return below > 0 ? below : 0;
  }

  KB_INLINE T& at(const index<N>& i) const {
#if KB_NVCC && !defined(__CUDA_ARCH__)
    detail::fail(KB_ERROR_DEVICE, "host code cannot subscript a view; use kb::read or kb::copy");
#endif
    byte* row = bytes_;
    if constexpr (N > 1) row += i[0] * strides_[0];
    if constexpr (N > 2) row += i[1] * strides_[1];
    return reinterpret_cast<T*>(row)[i[N - 1] * last_stride()];
  }

  // Only a GPU's launcher makes it 0. Lanes must know that it is 1 even in a view that a lambda has captured.
  KB_INLINE int64 last_stride() const { return KB_LANES ? 1 : strides_[N - 1]; }

#if KB_CHECKS
  KB_INLINE T& at(const index<N>& i, detail::site where) const {
    // A launcher makes a view of one register only for an element that is there.
    if (last_stride() == 0) return at(i);
#if KB_LANES || KB_CLANG_CUDA
    // The built-in compiler's passes follow an address only if it is computed outside the check's branch.
    T& element = at(i);
    return detail::check_bounds(i, shape_, where) ? element : detail::scratch<value_type>();
#else
    return detail::check_bounds(i, shape_, where) ? at(i) : detail::scratch<value_type>();
#endif
  }

  // Only an empty view has no nearest element, which is the same for all threads.
  KB_INLINE T& nearest(const index<N>& i, detail::site where) const {
    bool is_empty = false;
    for (int axis = 0; axis < N; ++axis) is_empty |= shape_[axis] == 0;
    if (KB_RARELY(is_empty)) detail::report_outside(i, shape_, where);
#if KB_LANES || KB_CLANG_CUDA
    T& element = at(i);
    return is_empty ? detail::scratch<value_type>() : element;
#else
    return is_empty ? detail::scratch<value_type>() : at(i);
#endif
  }
#else
  KB_INLINE T& nearest(const index<N>& i) const { return at(i); }
#endif

  byte* bytes_;
  kb::shape<N> shape_;
  // The strides are in bytes, except the last, which is in elements and normally 1. All are 0 in the view that
  // view_factory::single makes. The last stride and narrow_ become constants once the kernel is inlined into its
  // launcher, so they cost nothing.
  int64 strides_[N];
  // Whether all extents and strides are below KB_NARROW_LIMIT, so that 32-bit arithmetic is enough.
  bool narrow_;
};

}  // namespace kb::inline KB_BACKEND
