// The rules for one element, which both back ends must apply alike. The GPU's kernels include this too, so it uses
// nothing of the C++ library.
#pragma once

#include <stdint.h>

namespace kbrt {

// Maps a key's bits to an unsigned number, such that the wanted order of the keys is that of the numbers.
struct KeyOrder {
  uint64_t flipped;              // The bits to invert in every key.
  uint64_t flipped_if_negative;  // The further bits to invert if the key's top bit is set. Never the top bit itself.

  template <class Bits>
  constexpr Bits rank(Bits key) const {
    return key ^ static_cast<Bits>(flipped) ^ by_sign(key);
  }

  // The inverse of `rank`.
  template <class Bits>
  constexpr Bits key(Bits rank) const {
    const Bits bits = rank ^ static_cast<Bits>(flipped);
    return bits ^ by_sign(bits);
  }

 private:
  template <class Bits>
  constexpr Bits by_sign(Bits bits) const {
    return (Bits{0} - (bits >> (8 * sizeof(Bits) - 1))) & static_cast<Bits>(flipped_if_negative);
  }
};

// Finds a value's bin. Both functions return `count` or more for a value that has none.
struct Binning {
  uint64_t count;
  double low;
  double high;
  double scale;  // Bins for each unit of the range.

  // `Bits` is unsigned, and `count` is low enough that a negative value has no bin.
  template <class Bits>
  constexpr uint64_t of_integer(Bits value) const {
    return value;
  }

  // With a range, `count` fits an int32_t.
  constexpr uint32_t in_range(double value) const {
    const auto last = static_cast<uint32_t>(count) - 1;
    if (!(value >= low && value < high)) return last + 1;
    const auto bin = static_cast<uint32_t>((value - low) * scale);
    return bin < last ? bin : last;
  }
};

}  // namespace kbrt
