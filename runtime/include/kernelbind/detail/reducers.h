// kb::sum, kb::minimum and kb::maximum. The runtime combines partial results with the same operations.
#pragma once

#include <kernelbind/detail/config.h>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace kb::inline KB_BACKEND {

namespace detail {

// The 64-bit type in which a partial result goes to the runtime, or from one block to another.
template <class T>
using wide = std::conditional_t<std::is_floating_point_v<T>, double,
                                std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

// The operation of kb::sum.
struct adding {
  // Floats add up as doubles, so that a long run in one thread loses nothing. Integers wrap.
  template <class T>
  using accumulator = std::conditional_t<std::is_floating_point_v<T>, double,
                                         std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>>;
  template <class T>
  static constexpr T identity = 0;

  template <class T>
  KB_INLINE static T combine(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      return a + b;
    } else {
      return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) + static_cast<std::make_unsigned_t<T>>(b));
    }
  }
};

// The operation of kb::minimum if Least, and otherwise that of kb::maximum.
template <bool Least>
struct choosing {
  template <class T>
  using accumulator = T;
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T identity = Limits::has_infinity ? (Least ? Limits::infinity() : -Limits::infinity())
                                                     : (Least ? Limits::max() : Limits::lowest());

  // A NaN wins, and -0 is less than +0, so the order does not matter.
  template <class T>
  KB_INLINE static T combine(T a, T b) {
    const T chosen = (Least ? b < a : b > a) || b != b ? b : a;  // NOLINT(misc-redundant-expression)
    if constexpr (std::is_floating_point_v<T>) {
      using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
      const bits x = __builtin_bit_cast(bits, a), y = __builtin_bit_cast(bits, b);
      return a == b ? __builtin_bit_cast(T, Least ? x | y : x & y) : chosen;
    } else {
      return chosen;
    }
  }
};

struct reducer_access;

// The base of the three reducers. It holds one thread's part of the result, which means nothing by itself, so a kernel
// can neither read nor copy it.
template <class Operation, class T>
class reducer {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "a reducer takes an integer, float or double; use one reducer for each component");

 public:
  using value_type = T;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

 protected:
  friend reducer_access;
  using operation = Operation;
  // C# sees a plain char as a byte.
  using number = std::conditional_t<std::is_same_v<T, char>, unsigned char, T>;
  using accumulator = typename Operation::template accumulator<number>;

  reducer() = default;
  KB_INLINE void take(T value) {
    value_ = Operation::combine(value_, static_cast<accumulator>(static_cast<number>(value)));
  }

  accumulator value_;
};

template <class Operation, class T>
std::true_type test_reducer(const reducer<Operation, T>*);
std::false_type test_reducer(...);

template <class T>
inline constexpr bool is_reducer = decltype(test_reducer(static_cast<std::remove_cvref_t<T>*>(nullptr)))::value;

// Lets the launchers make, merge and read reducers, which kernels cannot.
struct reducer_access {
  template <class R>
  using operation = typename R::operation;
  template <class R>
  using number = typename R::number;

  // An array of reducers. It is here because their constructors are private.
  template <class R, int Count>
  struct several {
    KB_INLINE several() {}
    R at[Count];
  };

  template <class R>
  KB_INLINE static void start(R& part) {
    part.value_ = R::operation::template identity<typename R::accumulator>;
  }
  template <class R>
  KB_INLINE static void merge(R& part, const R& other) {
    part.value_ = R::operation::combine(part.value_, other.value_);
  }
  template <class R>
  KB_INLINE static wide<typename R::number> widened(const R& part) {
    return static_cast<wide<typename R::number>>(part.value_);
  }
};

}  // namespace detail

/// A kernel parameter, taken by reference, that adds up what all indices give it. It becomes the call's result.
template <class T>
class sum : public detail::reducer<detail::adding, T> {
 public:
  KB_INLINE void operator+=(T value) { this->take(value); }

 private:
  friend detail::reducer_access;
  sum() = default;
};

/// Like kb::sum, but finds the least of the values. The result is NaN if any value is.
template <class T>
class minimum : public detail::reducer<detail::choosing<true>, T> {
 public:
  KB_INLINE void include(T value) { this->take(value); }

 private:
  friend detail::reducer_access;
  minimum() = default;
};

/// Like kb::sum, but finds the greatest of the values. The result is NaN if any value is.
template <class T>
class maximum : public detail::reducer<detail::choosing<false>, T> {
 public:
  KB_INLINE void include(T value) { this->take(value); }

 private:
  friend detail::reducer_access;
  maximum() = default;
};

}  // namespace kb::inline KB_BACKEND
