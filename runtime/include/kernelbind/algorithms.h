// Whole-array operations for KB_EXPORT functions. They take views of rank 1, and run on the call's device in the order
// of its stream. A number is an integer of 32 or 64 bits, a float or a double.
#pragma once

#include <kernelbind/kernel.h>

namespace kb::inline KB_BACKEND {

enum class order { ascending, descending };

namespace detail {

template <class T>
inline constexpr bool is_wide_integer = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class T>
inline constexpr bool is_number =
    is_wide_integer<T> || std::is_same_v<const T, const float> || std::is_same_v<const T, const double>;

template <class T>
inline constexpr bool is_byte = std::is_same_v<const T, const unsigned char>;

// The KB_TYPE_ constant of a number or a byte.
template <class T>
inline constexpr std::int32_t type_code =
    sizeof(T) == 1                ? KB_TYPE_UINT8
    : std::is_floating_point_v<T> ? (sizeof(T) == 4 ? KB_TYPE_FLOAT : KB_TYPE_DOUBLE)
    : std::is_signed_v<T>         ? (sizeof(T) == 4 ? KB_TYPE_INT32 : KB_TYPE_INT64)
    : sizeof(T) == 4              ? KB_TYPE_UINT32
                                  : KB_TYPE_UINT64;

// A view on the call's device, as the C API takes it. The pointer is good until the end of the full expression.
class on_device {
 public:
  template <class T>
  explicit on_device(const view<T>& row) : row_(view_factory::describe(row, this_call().device)) {}

  operator const kb_view*() const { return &row_; }

 private:
  kb_view row_;
};

inline void check(const char* operation, kb_status status) {
  if (status != KB_OK) fail(status, "kb::%s: %s", operation, kb_last_error());
}

template <class From, class To>
void scan(const char* name, decltype(kb_inclusive_scan)* function, const view<From>& from, const view<To>& to) {
  static_assert(is_number<To>, "a scan adds integers of 32 or 64 bits, floats or doubles");
  static_assert(std::is_same_v<std::remove_const_t<From>, To>, "a scan needs a writable view of the same type");
  check(name, function(this_call().stream, on_device(from), on_device(to), type_code<To>));
}

template <class From, class Flag, class To>
void compact(const view<From>& from, const view<Flag>& keep, const view<To>& to, const kb_view* count) {
  static_assert(std::is_same_v<std::remove_const_t<From>, To>, "kb::compact needs a writable view of the same type");
  static_assert(std::is_integral_v<Flag> && (sizeof(Flag) == 1 || sizeof(Flag) == 4),
                "the flags of kb::compact are bools, or integers of 8 or 32 bits");
  check("compact", kb_compact(this_call().stream, on_device(from), on_device(keep), on_device(to), count, sizeof(To),
                              sizeof(Flag)));
}

template <class T, class Count>
void histogram(const view<T>& values, const view<Count>& bins, const double* range) {
  static_assert(is_number<T> || is_byte<T>, "kb::histogram counts unsigned bytes and numbers of 32 or 64 bits");
  static_assert(is_wide_integer<Count> && !std::is_const_v<Count>, "bins are writable integers of 32 or 64 bits");
  check("histogram",
        kb_histogram(this_call().stream, on_device(values), on_device(bins), range, type_code<T>, type_code<Count>));
}

template <class Key>
void sort(const view<Key>& keys, const kb_view* values, std::int32_t value_size, order direction) {
  static_assert(is_number<Key> && !std::is_const_v<Key>,
                "the keys of kb::sort are writable integers of 32 or 64 bits, floats or doubles");
  check("sort", kb_sort(this_call().stream, on_device(keys), values, type_code<Key>, value_size,
                        direction == order::descending));
}

}  // namespace detail

/// Sorts numbers. Floats are in IEEE 754's total order.
template <class Key>
KB_IN_HOST_FUNCTION void sort(const view<Key>& keys, order direction = order::ascending) {
  detail::sort(keys, nullptr, 0, direction);
}

/// Sorts numbers, and moves a value with each. Equal keys keep their order.
template <class Key, class Value>
KB_IN_HOST_FUNCTION void sort(const view<Key>& keys, const view<Value>& values, order direction = order::ascending) {
  static_assert(!std::is_const_v<Value>, "the values of kb::sort must be writable");
  detail::sort(keys, detail::on_device(values), sizeof(Value), direction);
}

/// Sets to[i] to the sum of from[0] to from[i]. The two may be the same view.
template <class From, class To>
KB_IN_HOST_FUNCTION void inclusive_scan(const view<From>& from, const view<To>& to) {
  detail::scan("inclusive_scan", kb_inclusive_scan, from, to);
}

/// Sets to[i] to the sum of the elements before from[i]. The two may be the same view.
template <class From, class To>
KB_IN_HOST_FUNCTION void exclusive_scan(const view<From>& from, const view<To>& to) {
  detail::scan("exclusive_scan", kb_exclusive_scan, from, to);
}

/// Copies the elements whose flag is not zero, in order, to the start of `to`, which must have room for all of `from`.
/// Waits, and returns how many there are.
template <class From, class Flag, class To>
KB_IN_HOST_FUNCTION std::int64_t compact(const view<From>& from, const view<Flag>& keep, const view<To>& to) {
  std::int64_t count = 0;
  const kb_view on_host{&count, nullptr, nullptr, 1, {1}, {sizeof count}};
  detail::compact(from, keep, to, &on_host);
  return count;
}

/// Compacts without waiting, and leaves the count in a view of one element.
template <class From, class Flag, class To, class Count>
KB_IN_HOST_FUNCTION void compact(const view<From>& from, const view<Flag>& keep, const view<To>& to,
                                 const view<Count>& count) {
  static_assert(std::is_integral_v<Count> && sizeof(Count) == 8 && !std::is_const_v<Count>,
                "the count of kb::compact is a writable integer of 64 bits");
  detail::compact(from, keep, to, detail::on_device(count));
}

/// Sets bins[k] to the count of the values that equal k.
template <class T, class Count>
KB_IN_HOST_FUNCTION void histogram(const view<T>& values, const view<Count>& bins) {
  static_assert(!std::is_floating_point_v<T>, "floats need a range: kb::histogram(values, bins, low, high)");
  detail::histogram(values, bins, nullptr);
}

/// Cuts low <= value < high into equal bins, and sets each to the count of its values.
template <class T, class Count>
KB_IN_HOST_FUNCTION void histogram(const view<T>& values, const view<Count>& bins, double low, double high) {
  const double range[] = {low, high};
  detail::histogram(values, bins, range);
}

/// Fills `best` with the greatest keys, greatest first, and `positions` with where they are. Ties go to the first.
template <class Key, class Best, class Position>
KB_IN_HOST_FUNCTION void top_k(const view<Key>& keys, const view<Best>& best, const view<Position>& positions) {
  static_assert(detail::is_number<Best>, "the keys of kb::top_k are integers of 32 or 64 bits, floats or doubles");
  static_assert(std::is_same_v<std::remove_const_t<Key>, Best>, "kb::top_k needs a writable view of the keys' type");
  static_assert(detail::is_wide_integer<Position> && !std::is_const_v<Position>,
                "positions are writable integers of 32 or 64 bits");
  detail::check("top_k", kb_top_k(detail::this_call().stream, detail::on_device(keys), detail::on_device(best),
                                  detail::on_device(positions), detail::type_code<Best>, detail::type_code<Position>));
}

}  // namespace kb::inline KB_BACKEND
