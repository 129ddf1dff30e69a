#include "algorithms/operation.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace kbrt {

KeyOrder order_of(NumberType type, bool is_descending) {
  using enum NumberType;
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  const std::uint64_t ascending = type == u32 || type == u64 ? 0 : sign;
  return {is_descending ? ~ascending : ascending, type == f32 || type == f64 ? sign - 1 : 0};
}

// Bins that no value can reach are left out. So a negative int, read as unsigned, is beyond the last.
Binning bins_of_integers(NumberType type, std::int64_t count) {
  using enum NumberType;
  if (type == f32 || type == f64) throw Error(KB_ERROR_ARGUMENT, "floats need a range to be counted in", 0);
  const std::int64_t reachable = type == u8 ? 256 : type == i32 ? std::int64_t{1} << 31 : count;
  return {static_cast<std::uint64_t>(std::min(count, reachable)), 0, 0, 0};
}

Binning bins_in_range(std::int64_t count, double low, double high) {
  if (count > INT32_MAX) throw Error(KB_ERROR_ARGUMENT, "a range can have at most 2147483647 'bins'", 1);
  // Rounding must not move a value that is exactly on an edge into the bin below, so the scale errs upward.
  const double scale = static_cast<double>(std::max<std::int64_t>(count, 1)) / (high - low) * (1 + 0x1p-50);
  if (!(low < high) || !std::isnormal(scale)) {
    throw Error(KB_ERROR_ARGUMENT,
                "'low' must be below 'high', and a double must hold the width of the range and of a bin", 2);
  }
  return {static_cast<std::uint64_t>(count), low, high, scale};
}

}  // namespace kbrt
