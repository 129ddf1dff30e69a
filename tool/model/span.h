// A stretch of one of the user's files.
#pragma once

#include <compare>

namespace kbt {

// Byte offsets. The end is exclusive.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(Span inner) const { return begin <= inner.begin && inner.end <= end; }
  auto operator<=>(const Span&) const = default;
};

// The empty span at an offset, where text can be inserted.
constexpr Span point(unsigned offset) { return {offset, offset}; }

}  // namespace kbt
