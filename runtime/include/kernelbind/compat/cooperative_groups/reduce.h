// Reductions and scans over a tile. They combine values in the order that CUDA does, so floats round alike.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {
inline namespace {  // NOLINT(misc-anonymous-namespace-in-header)

#define KB_OPERATOR(name, result)                   \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
KB_OPERATOR(plus, a + b)
KB_OPERATOR(less, b < a ? b : a)
KB_OPERATOR(greater, a < b ? b : a)
KB_OPERATOR(bit_and, a& b)
KB_OPERATOR(bit_or, a | b)
KB_OPERATOR(bit_xor, a ^ b)
#undef KB_OPERATOR

template <unsigned Size, class Parent, class T, class Operator>
KB_WAITS T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operator combine, KB_CALL_SITE) {
  for (unsigned step = Size / 2; step > 0; step /= 2) value = combine(value, tile.shfl_xor(value, step, file, line));
  return value;
}

template <unsigned Size, class Parent, class T, class Operator = plus<T>>
KB_WAITS T inclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Operator combine = {}, KB_CALL_SITE) {
  for (unsigned step = 1; step < Size; step *= 2) {
    const T before = tile.shfl_up(value, step, file, line);
    if (step <= tile.thread_rank()) value = combine(value, before);
  }
  return value;
}

template <unsigned Size, class Parent, class T, class Operator = plus<T>>
KB_WAITS T exclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Operator combine = {}, KB_CALL_SITE) {
  const T before = tile.shfl_up(inclusive_scan(tile, value, combine, file, line), 1, file, line);
  return tile.thread_rank() == 0 ? T{} : before;
}

}  // namespace
}  // namespace cooperative_groups
