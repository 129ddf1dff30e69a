// A whole-array operation that has passed its checks, as plain data that can be kept until it runs.
#pragma once

#include <array>
#include <variant>

#include "algorithms/elements.h"
#include "memory/buffer.h"
#include "memory/region.h"

namespace kbrt {

// The values are those of the KB_TYPE_ constants.
enum class NumberType { u8, i32, u32, i64, u64, f32, f64 };

constexpr int size_of(NumberType type) {
  using enum NumberType;
  return type == u8 ? 1 : type == i32 || type == u32 || type == f32 ? 4 : 8;
}

// Returns `use(T{})` for the C++ type T of a number.
template <class Use>
auto with_type(NumberType type, const Use& use) {
  using enum NumberType;
  if (type == u8) return use(std::uint8_t{});
  if (type == i32) return use(std::int32_t{});
  if (type == u32) return use(std::uint32_t{});
  if (type == i64) return use(std::int64_t{});
  if (type == u64) return use(std::uint64_t{});
  return type == f32 ? use(float{}) : use(double{});
}

// Floats are in IEEE 754's total order.
KeyOrder order_of(NumberType type, bool is_descending);
// These throw for a range, or a count of bins, that cannot be used.
Binning bins_of_integers(NumberType type, std::int64_t count);
Binning bins_in_range(std::int64_t count, double low, double high);

// One array of an operation. The default is an array that the operation does not have.
struct Row {
  enum class Use {
    read,
    updated,      // Read, and then written.
    overwritten,  // All of it is written, and none read.
    filled,       // Its start is written, as far as the operation's count says. The rest stays.
  };

  std::int64_t count() const { return region.extents[2]; }
  std::int64_t element_size() const { return region.element_size(); }
  bool is_written() const { return use != Use::read; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(region.data);
  }

  const char* name = nullptr;
  Use use = Use::read;
  Region region{};
  int alignment = 1;         // What the back ends' code needs. They work on a copy of a row that lacks it.
  Device* device = nullptr;  // Null for host memory.
  Buffer* buffer = nullptr;
};

using Rows = std::array<Row, 4>;

// Each kind names its rows by their positions, which are those of the arguments in an error.

struct Sort {
  enum { keys, values };
  KeyOrder order;
};

struct Scan {
  enum { from, to };
  NumberType type;
  bool is_inclusive;
};

struct Compact {
  enum { from, keep, to, count };
};

struct Histogram {
  enum { values, bins };
  NumberType type;
  bool has_range;
  Binning binning;
};

// Selects the keys that come first in `order`.
struct TopK {
  enum { keys, best, positions };
  KeyOrder order;
};

struct Operation {
  std::variant<Sort, Scan, Compact, Histogram, TopK> kind;
  Rows rows;
  Buffers buffers;
};

// Whether a sort moves values of this size with their keys. It sorts the positions of any others, and gathers them.
constexpr bool is_carried(std::int64_t value_size) { return value_size == 4 || value_size == 8; }
// The bytes that such a position takes.
constexpr int position_size(std::int64_t count) { return count <= UINT32_MAX ? 4 : 8; }

}  // namespace kbrt
