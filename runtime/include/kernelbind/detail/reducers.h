// kb::sum, kb::minimum, kb::maximum, and the two that also find where the least or the greatest value is.
#pragma once

#include <kernelbind/detail/combining.h>
#include <kernelbind/detail/index.h>

namespace kb::inline KB_BACKEND {

namespace detail {

// The type of a reducer's result as the runtime knows it. C# sees a plain char as a byte.
template <class T>
struct result_of {
  using type = std::conditional_t<std::is_same_v<T, char>, unsigned char, T>;
};
template <class T>
struct result_of<indexed<T>> {
  using type = indexed<typename result_of<T>::type>;
};
template <class Vector>
  requires requires { Vector::x; }
struct result_of<Vector> {
  using type = components<decltype(Vector::x), sizeof(Vector) / sizeof(Vector::x)>;
};

struct reducer_access;

// The base of the reducers. It holds one thread's part of the result, which means nothing by itself, so a kernel can
// neither read nor copy it.
template <class Operation, class T>
class reducer {
 public:
  using value_type = T;
  using operation = Operation;
  using result = typename result_of<T>::type;
  using number = number_in<result>;
  using accumulator = with_number<result, typename Operation::template accumulator<number>>;
  static_assert(std::is_arithmetic_v<number> && !std::is_same_v<number, bool> && sizeof(number) <= 8,
                "a reducer takes an integer, float or double, and a kb::sum also a vector of them, such as float3");

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

 protected:
  friend reducer_access;
  reducer() = default;
  KB_INLINE void take(const result& value) { value_ = Operation::combine(value_, converted<accumulator>(value)); }

  accumulator value_;
};

// The base of kb::arg_minimum and kb::arg_maximum.
template <bool Least, class T>
class arg_reducer : public reducer<choosing<Least>, indexed<T>> {
 public:
  using value_type = indexed<T>;

  /// Includes a value at the kernel's index. For rank 2 or 3, that is its position in the range, row after row.
  KB_INLINE void include(T value) { include(value, position_); }
  /// Includes a value at an index of your own, which must not be negative.
  KB_INLINE void include(T value, std::int64_t at) {
    this->take({static_cast<typename arg_reducer::number>(value), at});
  }

 protected:
  friend reducer_access;
  arg_reducer() = default;

 private:
  std::int64_t rows_, columns_;  // Of the range.
  std::int64_t position_;
};

template <class Operation, class T>
std::true_type test_reducer(const reducer<Operation, T>*);
std::false_type test_reducer(...);

template <class T>
inline constexpr bool is_reducer = decltype(test_reducer(static_cast<std::remove_cvref_t<T>*>(nullptr)))::value;

template <class T>
concept is_arg_reducer = is_reducer<T> && requires(typename std::remove_cvref_t<T>::value_type found) { found.index; };

// Lets the launchers make, merge and read reducers, which kernels cannot.
struct reducer_access {
  // An array of reducers. It is here because their constructors are private.
  template <class R, int Count>
  struct several {
    KB_INLINE several() {}
    R at[Count];
  };

  template <class R>
  KB_INLINE static typename R::accumulator& value(R& part) {
    return part.value_;
  }
  template <class R>
  KB_INLINE static typename R::accumulator identity() {
    return R::operation::template identity<typename R::accumulator>();
  }

  // These two tell an arg reducer the range, and then each index. They do nothing with any other argument.
  template <class R, class Operand>
  KB_INLINE static void set_range([[maybe_unused]] R& part, [[maybe_unused]] const Operand& operand) {
    if constexpr (is_arg_reducer<R>) {
      part.rows_ = operand.rows;
      part.columns_ = operand.columns;
    }
  }
  template <class R, int N>
  KB_INLINE static void set_index([[maybe_unused]] R&& part, [[maybe_unused]] const index<N>& i) {
    if constexpr (is_arg_reducer<R>) {
      if constexpr (N == 1) part.position_ = i[0];
      if constexpr (N == 2) part.position_ = i[0] * part.columns_ + i[1];
      if constexpr (N == 3) part.position_ = (i[0] * part.rows_ + i[1]) * part.columns_ + i[2];
    }
  }
};

}  // namespace detail

/// A kernel parameter, taken by reference, that adds up what all indices give it. It becomes the call's result.
/// T is a number, or a vector such as float3.
template <class T>
class sum : public detail::reducer<detail::adding, T> {
 public:
  KB_INLINE void operator+=(T value) { this->take(__builtin_bit_cast(typename sum::result, value)); }

 private:
  friend detail::reducer_access;
  sum() = default;
};

/// Like kb::sum, but finds the least of the values. The result is NaN if any value is.
template <class T>
class minimum : public detail::reducer<detail::choosing<true>, T> {
 public:
  KB_INLINE void include(T value) { this->take(static_cast<typename minimum::result>(value)); }

 private:
  friend detail::reducer_access;
  minimum() = default;
};

/// Like kb::sum, but finds the greatest of the values. The result is NaN if any value is.
template <class T>
class maximum : public detail::reducer<detail::choosing<false>, T> {
 public:
  KB_INLINE void include(T value) { this->take(static_cast<typename maximum::result>(value)); }

 private:
  friend detail::reducer_access;
  maximum() = default;
};

/// Like kb::minimum, but the result is a kb::indexed, with the lowest index that has the least value.
template <class T>
class arg_minimum : public detail::arg_reducer<true, T> {
  friend detail::reducer_access;
  arg_minimum() = default;
};

/// Like kb::maximum, but the result is a kb::indexed, with the lowest index that has the greatest value.
template <class T>
class arg_maximum : public detail::arg_reducer<false, T> {
  friend detail::reducer_access;
  arg_maximum() = default;
};

}  // namespace kb::inline KB_BACKEND
