// kb::bins, to which many indices add without waiting for each other.
#pragma once

#include <kernelbind/detail/combining.h>
#include <kernelbind/detail/view.h>
#include <kernelbind/emulation/vocabulary.h>

namespace kb::inline KB_BACKEND {

namespace detail {

struct bins_access;

// The type with which CUDA's atomicAdd adds a T.
template <class T>
using addend = std::conditional_t<std::is_floating_point_v<T>, T,
                                  std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

#if KB_NVCC
// The block's own copies of all of a kernel's bins.
template <class T>
__device__ __forceinline__ T* block_copies(std::int32_t offset) {
  extern __shared__ unsigned long long kb_bins_memory[];
  return reinterpret_cast<T*>(reinterpret_cast<char*>(kb_bins_memory) + offset);
}
#endif

}  // namespace detail

/// A kernel parameter that is an array of sums. The caller passes a view, to whose elements the call adds.
template <class T>
class bins {
  static_assert(std::is_arithmetic_v<T> && !std::is_const_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "bins hold integers of 32 or 64 bits, floats or doubles");
  using int64 = std::int64_t;

 public:
  using value_type = T;

  /// Adds a number to one bin.
  KB_INLINE void add(detail::subscript<int64> bin, T value) const {
#if KB_CHECKS
    if (!detail::check_bounds(index<1>(bin.value), shape<1>{{size()}}, bin.where)) return;
#endif
    add_unchecked(KB_SUBSCRIPT(bin), value);
  }

  /// Adds each element of a view to a bin of its own, starting at the bin `first`.
  template <class Element>
  KB_INLINE void add(detail::subscript<int64> first, const view<Element>& values) const {
    const int64 start = KB_SUBSCRIPT(first), count = values.size();
#if KB_CHECKS
    if (!detail::check_stretch(start, count, size(), first.where)) return;
#endif
    const Element* from = values.begin();
#if KB_NVCC && defined(__CUDA_ARCH__)
    // Each lane of a warp starts at another column, and so in another bank of shared memory.
    const int64 skipped = count < 32 ? 0 : threadIdx.x % 32;
    for (int64 k = skipped; k < count + skipped; ++k) {
      const int64 column = k < count ? k : k - count;
      add_unchecked(start + column, static_cast<T>(from[column]));
    }
#else
    KB_LONG_LOOP(count);
    if (own* copy = static_cast<own*>(operand_.thread_copy); copy && !KB_IN_LANES) {
      for (int64 k = 0; k < count; ++k) copy[start + k] += static_cast<own>(static_cast<T>(from[k]));
    } else {
      for (int64 k = 0; k < count; ++k) add_unchecked(start + k, static_cast<T>(from[k]));
    }
#endif
  }

  KB_INLINE int64 size() const { return operand_.count; }

 private:
  friend detail::bins_access;
  using addend = detail::addend<T>;
  // What a CPU thread's copy holds.
  using own = detail::adding::accumulator<T>;

  KB_INLINE explicit bins(const kb_bins_operand& operand) : operand_(operand) {}

  KB_INLINE void add_unchecked([[maybe_unused]] int64 bin, [[maybe_unused]] T value) const {
#if KB_NVCC && defined(__CUDA_ARCH__)
    if (const unsigned copies = operand_.block_copies; copies > 0) {
      const unsigned place = static_cast<unsigned>(bin) * copies + (threadIdx.x & (copies - 1));
      atomicAdd(detail::block_copies<addend>(operand_.block_offset) + place, static_cast<addend>(value));
      return;
    }
#elif !KB_NVCC
    if (own* copy = static_cast<own*>(operand_.thread_copy)) {
      KB_ADD_IN_TURN(copy + bin, static_cast<own>(value));
      return;
    }
#endif
#if !KB_NVCC || defined(__CUDA_ARCH__)
    atomicAdd(static_cast<addend*>(operand_.data) + bin, static_cast<addend>(value));
#endif
  }

  kb_bins_operand operand_;
};

namespace detail {

template <class T>
inline constexpr bool is_bins = false;
template <class T>
inline constexpr bool is_bins<bins<T>> = true;

struct bins_access {
  template <class T>
  KB_INLINE static bins<T> make(const kb_bins_operand& operand) {
    return bins<T>(operand);
  }
};

}  // namespace detail

}  // namespace kb::inline KB_BACKEND
