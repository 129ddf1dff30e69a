#include "call/reduction.h"

#include <kernelbind/detail/reducers.h>

#include <bit>
#include <span>

namespace kbrt {
namespace {

// Every `stride`th value.
struct Column {
  const std::uint64_t* first;
  std::size_t count;
  std::size_t stride;
};

template <class Operation, class Wide>
Wide tree(const Column& column) {
  if (column.count == 1) return std::bit_cast<Wide>(*column.first);
  const std::size_t half = column.count / 2;
  return Operation::combine(
      tree<Operation, Wide>({column.first, half, column.stride}),
      tree<Operation, Wide>({column.first + half * column.stride, column.count - half, column.stride}));
}

template <class T>
std::vector<std::byte> combine_as(std::uint32_t flags, const Column& column) {
  const auto with = [&]<class Operation>(Operation /*tag*/) {
    return column.count == 0 ? Operation::template identity<T>
                             : static_cast<T>(tree<Operation, kb::detail::wide<T>>(column));
  };
  const T value = (flags & KB_REDUCER_SUM) != 0       ? with(kb::detail::adding())
                  : (flags & KB_REDUCER_MINIMUM) != 0 ? with(kb::detail::choosing<true>())
                                                      : with(kb::detail::choosing<false>());
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

template <class Signed>
std::vector<std::byte> combine_integers(std::uint32_t flags, const Column& column) {
  return (flags & KB_NUMBER_SIGNED) != 0 ? combine_as<Signed>(flags, column)
                                         : combine_as<std::make_unsigned_t<Signed>>(flags, column);
}

}  // namespace

Partials::Partials(const Call& call, std::int64_t parts)
    : call_(call), values_(static_cast<std::size_t>(parts) * call.results.size()) {}

std::vector<std::byte> Partials::combine(std::size_t result) const {
  const kb_parameter& type = call_.parameter(*call_.results[result]);
  const std::size_t stride = call_.results.size();
  const Column column{values_.empty() ? nullptr : &values_[result], values_.size() / stride, stride};
  if ((type.flags & KB_NUMBER_FLOAT) != 0) {
    return type.size == 4 ? combine_as<float>(type.flags, column) : combine_as<double>(type.flags, column);
  }
  if (type.size == 1) return combine_integers<std::int8_t>(type.flags, column);
  if (type.size == 2) return combine_integers<std::int16_t>(type.flags, column);
  if (type.size == 4) return combine_integers<std::int32_t>(type.flags, column);
  return combine_integers<std::int64_t>(type.flags, column);
}

}  // namespace kbrt
