#include "memory/region.h"

#include <algorithm>

#include "support/error.h"

namespace kbrt {
namespace {

constexpr std::int64_t kLargest = std::int64_t{1} << 60;

std::uintptr_t address(const char* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// Walks a region's runs of bytes in address order.
class Runs {
 public:
  explicit Runs(const Region& region)
      : region_(region.is_dense() ? Region::dense(region.data, {1, 1, region.bytes()}, 1) : region) {}

  bool done() const { return at_[0] == region_.extents[0]; }
  std::uintptr_t begin() const { return address(region_.data) + region_.offset(at_); }
  std::uintptr_t end() const { return begin() + region_.row_bytes(); }
  void next() {
    if (++at_[1] == region_.extents[1]) at_ = {at_[0] + 1, 0, 0};
  }

 private:
  Region region_;
  Extents at_{};
};

}  // namespace

Extents to_extents(const std::int64_t* extents, int rank) {
  Extents result{1, 1, 1};
  for (int axis = 0; axis < rank; ++axis) result[3 - rank + axis] = extents[axis];
  return result;
}

bool is_plausible(const Extents& extents, std::int64_t scale) {
  auto product = static_cast<double>(scale);
  for (const std::int64_t extent : extents) {
    if (extent < 0) return false;
    product *= static_cast<double>(std::max<std::int64_t>(extent, 1));
  }
  return product < static_cast<double>(kLargest);
}

std::string to_string(const Extents& extents, int rank) {
  std::string text = "[";
  for (int axis = 3 - rank; axis < 3; ++axis) text += std::to_string(extents[axis]) + (axis < 2 ? ", " : "]");
  return text;
}

Region Region::dense(void* data, const Extents& extents, std::int64_t element_size) {
  const std::int64_t row = extents[2] * element_size;
  return {static_cast<char*>(data), extents, {extents[1] * row, row, element_size}};
}

Region Region::of(const kb_view* view, int rank, std::int64_t element_size, const char* name, int argument) {
  const auto bad = [&](const std::string& what) {
    return Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' " + what, argument);
  };
  if (!view) throw bad("is null");
  if (view->rank != rank) throw bad("has rank " + std::to_string(view->rank) + ", not " + std::to_string(rank));
  const Extents extents = to_extents(view->extents, rank);
  if (!is_plausible(extents, element_size)) throw bad("has the impossible shape " + to_string(extents, rank));
  Region region = dense(view->data, extents, element_size);
  if (region.empty()) return region;
  if (!view->data) throw bad("is null");
  if (extents[2] > 1 && view->strides[rank - 1] != element_size) {
    throw bad("has a last stride of " + std::to_string(view->strides[rank - 1]) + " bytes, but elements of " +
              std::to_string(element_size));
  }
  // An axis of one element gets the dense stride, so that equal memory compares equal.
  std::int64_t inner = region.row_bytes();
  for (int axis = 1; axis >= 0; --axis) {
    const std::int64_t stride = extents[axis] > 1 ? view->strides[axis - (3 - rank)] : inner;
    if (stride < inner || !is_plausible({1, extents[axis], stride}, 1)) {
      throw bad("has a stride of " + std::to_string(stride) + " bytes over " + std::to_string(inner) + " of data");
    }
    region.strides[axis] = stride;
    inner += (extents[axis] - 1) * stride;
  }
  return region;
}

bool Region::is_aligned(std::int64_t alignment) const {
  const std::uint64_t bits = address(data) | (extents[0] > 1 ? strides[0] : 0) | (extents[1] > 1 ? strides[1] : 0);
  return (bits & (alignment - 1)) == 0;
}

bool overlap(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return false;
  if (address(a.data) + a.span() <= address(b.data) || address(b.data) + b.span() <= address(a.data)) return false;
  for (Runs x(a), y(b); !x.done() && !y.done();) {
    if (x.end() <= y.begin()) {
      x.next();
    } else if (y.end() <= x.begin()) {
      y.next();
    } else {
      return true;
    }
  }
  return false;
}

Tiling::Tiling(const Extents& range, std::int64_t limit) : range_(range), tile_{}, counts_{} {
  for (int axis = 2; axis >= 0; --axis) {
    tile_[axis] = std::max<std::int64_t>(1, std::min(range[axis], limit));
    counts_[axis] = divide_up(range[axis], tile_[axis]);
    limit /= tile_[axis];
  }
}

Box Tiling::operator[](std::int64_t position) const {
  Box box{};
  for (int axis = 2; axis >= 0; --axis) {
    box.origin[axis] = position % counts_[axis] * tile_[axis];
    box.count[axis] = std::min(tile_[axis], range_[axis] - box.origin[axis]);
    position /= counts_[axis];
  }
  return box;
}

std::int64_t Tiling::position_of(const Box& tile) const {
  std::int64_t position = 0;
  for (int axis = 0; axis < 3; ++axis) position = position * counts_[axis] + tile.origin[axis] / tile_[axis];
  return position;
}

}  // namespace kbrt
