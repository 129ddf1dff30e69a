// The geometry of views and ranges. Everything has three axes here: planes, rows, columns.
#pragma once

#include <kernelbind/runtime.h>

#include <array>
#include <cstdint>
#include <string>

namespace kbrt {

using Extents = std::array<std::int64_t, 3>;

inline std::int64_t volume(const Extents& extents) { return extents[0] * extents[1] * extents[2]; }
inline std::int64_t divide_up(std::int64_t value, std::int64_t by) { return (value + by - 1) / by; }
inline std::int64_t round_up(std::int64_t value, std::int64_t to) { return divide_up(value, to) * to; }

// Pads `rank` extents with leading ones.
Extents to_extents(const std::int64_t* extents, int rank);
// Whether no extent is negative and `scale` times their volume stays far from overflow.
bool is_plausible(const Extents& extents, std::int64_t scale);
// As in "[3, 4]".
std::string to_string(const Extents& extents, int rank);

struct Box {
  Extents origin;
  Extents count;
};

// Elements in memory. The column stride is the element size.
struct Region {
  char* data;
  Extents extents;
  Extents strides;

  static Region dense(void* data, const Extents& extents, std::int64_t element_size);
  // Throws, with `name` in the message, unless the view is well formed.
  static Region of(const kb_view* view, int rank, std::int64_t element_size, const char* name, int argument);

  std::int64_t element_size() const { return strides[2]; }
  std::int64_t row_bytes() const { return extents[2] * strides[2]; }
  std::int64_t bytes() const { return volume(extents) * strides[2]; }
  bool empty() const { return volume(extents) == 0; }
  std::int64_t offset(const Extents& at) const { return at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2]; }
  // From the first byte to past the last, padding included.
  std::int64_t span() const { return empty() ? 0 : offset({extents[0] - 1, extents[1] - 1, extents[2]}); }
  bool is_dense() const { return span() == bytes(); }
  // Whether every row starts at a multiple of `alignment`, a power of two.
  bool is_aligned(std::int64_t alignment) const;
  bool lies_in(const char* start, std::int64_t length) const {
    return data >= start && span() <= start + length - data;
  }
  Region window(const Box& box) const { return {data + offset(box.origin), box.count, strides}; }

  bool operator==(const Region&) const = default;
};

// Exact: two crops of one image that share no byte do not overlap.
bool overlap(const Region& a, const Region& b);

// Cuts a range into boxes of at most `limit` indices, in row-major order.
class Tiling {
 public:
  Tiling(const Extents& range, std::int64_t limit);

  std::int64_t size() const { return volume(counts_); }
  Box operator[](std::int64_t position) const;
  std::int64_t position_of(const Box& tile) const;

 private:
  Extents range_;
  Extents tile_;
  Extents counts_;
};

}  // namespace kbrt
