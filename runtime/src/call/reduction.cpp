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
std::vector<std::byte> combine_as(const Parameter::Reducer& reducer, const Column& column) {
  using enum Parameter::Reducer::Operation;
  const auto with = [&]<class Operation>(Operation /*tag*/) {
    return column.count == 0 ? Operation::template identity<T>
                             : static_cast<T>(tree<Operation, kb::detail::wide<T>>(column));
  };
  const T value = reducer.operation == sum       ? with(kb::detail::adding())
                  : reducer.operation == minimum ? with(kb::detail::choosing<true>())
                                                 : with(kb::detail::choosing<false>());
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

template <class Signed>
std::vector<std::byte> combine_integers(const Parameter::Reducer& reducer, const Column& column) {
  return reducer.number == NumberKind::signed_integer ? combine_as<Signed>(reducer, column)
                                                      : combine_as<std::make_unsigned_t<Signed>>(reducer, column);
}

}  // namespace

Partials::Partials(const Call& call, std::int64_t parts)
    : call_(call), values_(static_cast<std::size_t>(parts) * call.results.size()) {}

std::vector<std::byte> Partials::combine(std::size_t result) const {
  const Parameter& type = *call_.results[result]->parameter;
  const auto& reducer = std::get<Parameter::Reducer>(type.role);
  const std::size_t stride = call_.results.size();
  const Column column{values_.empty() ? nullptr : &values_[result], values_.size() / stride, stride};
  if (reducer.number == NumberKind::floating) {
    return type.size == 4 ? combine_as<float>(reducer, column) : combine_as<double>(reducer, column);
  }
  if (type.size == 1) return combine_integers<std::int8_t>(reducer, column);
  if (type.size == 2) return combine_integers<std::int16_t>(reducer, column);
  if (type.size == 4) return combine_integers<std::int32_t>(reducer, column);
  return combine_integers<std::int64_t>(reducer, column);
}

}  // namespace kbrt
