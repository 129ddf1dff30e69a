#include "call/reduction.h"

#include <kernelbind/detail/combining.h>

#include <cstring>
#include <span>

namespace kbrt {
namespace {

using kb::detail::converted;

// Every `stride`th word starts a value.
struct Column {
  const std::uint64_t* first;
  std::size_t count;
  std::size_t stride;
};

template <class Operation, class Wide>
Wide tree(const Column& column) {
  if (column.count == 1) {
    Wide value;
    std::memcpy(&value, column.first, sizeof value);
    return value;
  }
  const std::size_t half = column.count / 2;
  return Operation::combine(
      tree<Operation, Wide>({column.first, half, column.stride}),
      tree<Operation, Wide>({column.first + half * column.stride, column.count - half, column.stride}));
}

template <class Operation, class Result>
Result combined(const Column& column) {
  return column.count == 0 ? Operation::template identity<Result>()
                           : converted<Result>(tree<Operation, kb::detail::wide<Result>>(column));
}

template <class Operation, class T>
void write_choice(const Parameter::Reducer& reducer, const Column& column, std::byte* to) {
  const kb::indexed<T> found = reducer.is_indexed ? combined<Operation, kb::indexed<T>>(column)
                                                  : kb::indexed<T>{combined<Operation, T>(column), 0};
  std::memcpy(to, &found.value, sizeof(T));
  if (reducer.is_indexed) std::memcpy(to + offsetof(kb::indexed<T>, index), &found.index, sizeof found.index);
}

template <class T>
void write(const Parameter::Reducer& reducer, const Column& column, std::byte* to) {
  using enum Parameter::Reducer::Operation;
  if (reducer.operation == minimum) return write_choice<kb::detail::choosing<true>, T>(reducer, column, to);
  if (reducer.operation == maximum) return write_choice<kb::detail::choosing<false>, T>(reducer, column, to);
  for (int k = 0; k < reducer.words; ++k) {
    const T component =
        combined<kb::detail::adding, T>({column.count == 0 ? nullptr : column.first + k, column.count, column.stride});
    std::memcpy(to + k * sizeof(T), &component, sizeof(T));
  }
}

template <class Signed>
void write_integers(const Parameter::Reducer& reducer, const Column& column, std::byte* to) {
  reducer.number == NumberKind::signed_integer ? write<Signed>(reducer, column, to)
                                               : write<std::make_unsigned_t<Signed>>(reducer, column, to);
}

}  // namespace

int words_of(const Operand& result) { return result.parameter->as<Parameter::Reducer>()->words; }

int words_of(std::span<const Operand* const> results) {
  int words = 0;
  for (const Operand* result : results) words += words_of(*result);
  return words;
}

Partials::Partials(const Call& call, std::int64_t parts)
    : call_(call), words_(words_of(call.results)), values_(static_cast<std::size_t>(parts * words_)) {}

std::vector<std::byte> Partials::combine(std::size_t result) const {
  const Parameter& type = *call_.results[result]->parameter;
  const auto& reducer = std::get<Parameter::Reducer>(type.role);
  const auto stride = static_cast<std::size_t>(words_);
  const int first = words_of(std::span(call_.results).first(result));
  const Column column{values_.empty() ? nullptr : &values_[first], values_.size() / stride, stride};
  std::vector<std::byte> bytes(type.size);
  const int size = reducer.number_size;
  const auto writer = reducer.number == NumberKind::floating ? (size == 4 ? write<float> : write<double>)
                      : size == 1                            ? write_integers<std::int8_t>
                      : size == 2                            ? write_integers<std::int16_t>
                      : size == 4                            ? write_integers<std::int32_t>
                                                             : write_integers<std::int64_t>;
  writer(reducer, column, bytes.data());
  return bytes;
}

}  // namespace kbrt
