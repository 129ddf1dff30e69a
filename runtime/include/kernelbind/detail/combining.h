// How the partial results of a reducer combine. Kernels, both back ends' launchers and the runtime all use this.
#pragma once

#include <kernelbind/detail/config.h>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace kb::inline KB_BACKEND {

/// The result of a kb::arg_minimum or a kb::arg_maximum. The index is -1 if nothing was included.
template <class T>
struct indexed {
  T value;
  std::int64_t index;
};

namespace detail {

// A partial result is a number, an indexed number, or these components of a vector.
template <class T, int Count>
struct components {
  T at[Count];
};

template <class Partial>
struct partial_traits {
  using number = Partial;
  template <class Other>
  using with = Other;
};
template <class T>
struct partial_traits<indexed<T>> {
  using number = T;
  template <class Other>
  using with = indexed<Other>;
};
template <class T, int Count>
struct partial_traits<components<T, Count>> {
  using number = T;
  template <class Other>
  using with = components<Other, Count>;
};

template <class Partial>
using number_in = typename partial_traits<Partial>::number;
// The same kind of partial result, of another type of number.
template <class Partial, class Number>
using with_number = typename partial_traits<Partial>::template with<Number>;

// The form in which a partial result goes to the runtime, or from one block to another: whole words of 64 bits.
template <class Partial, class T = number_in<Partial>>
using wide =
    with_number<Partial, std::conditional_t<std::is_floating_point_v<T>, double,
                                            std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>>;

template <class To, class From>
KB_INLINE To converted(const From& from) {
  using number = number_in<To>;
  if constexpr (std::is_arithmetic_v<From>) {
    return static_cast<To>(from);
  } else if constexpr (requires { from.index; }) {
    return {static_cast<number>(from.value), from.index};
  } else {
    To to;
    for (unsigned k = 0; k < sizeof to / sizeof(number); ++k) to.at[k] = static_cast<number>(from.at[k]);
    return to;
  }
}

// The operation of kb::sum.
struct adding {
  // Floats add up as doubles, so that a long run in one thread loses nothing. Integers wrap.
  template <class T>
  using accumulator = std::conditional_t<std::is_floating_point_v<T>, double,
                                         std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>>;
  template <class Partial>
  KB_INLINE static Partial identity() {
    return {};
  }

  template <class T>
  KB_INLINE static T combine(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      return a + b;
    } else {
      return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) + static_cast<std::make_unsigned_t<T>>(b));
    }
  }
  template <class T, int Count>
  KB_INLINE static components<T, Count> combine(components<T, Count> a, components<T, Count> b) {
    for (int k = 0; k < Count; ++k) a.at[k] = combine(a.at[k], b.at[k]);
    return a;
  }
};

// The operation of kb::minimum and kb::arg_minimum if Least, and otherwise that of the two maxima. A NaN wins, -0 is
// less than +0, and a tie goes to the lower index, so the order does not matter.
template <bool Least>
struct choosing {
  template <class T>
  using accumulator = T;
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T loser = Limits::has_infinity ? (Least ? Limits::infinity() : -Limits::infinity())
                                                  : (Least ? Limits::max() : Limits::lowest());
  template <class Partial>
  KB_INLINE static Partial identity() {
    if constexpr (std::is_arithmetic_v<Partial>) {
      return loser<Partial>;
    } else {
      return {loser<number_in<Partial>>, -1};
    }
  }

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
  template <class T>
  KB_INLINE static indexed<T> combine(indexed<T> a, indexed<T> b) {
    const auto x = rank(a.value), y = rank(b.value);
    // As an unsigned number, the identity's -1 loses every tie.
    const bool is_earlier = static_cast<std::uint64_t>(b.index) < static_cast<std::uint64_t>(a.index);
    const bool takes_b = (Least ? y < x : y > x) | ((x == y) & is_earlier);
    return {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
  }

 private:
  // An integer in the order of the numbers, with every NaN at the winning end.
  template <class T>
  KB_INLINE static auto rank(T x) {
    if constexpr (std::is_floating_point_v<T>) {
      using bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
      constexpr bits magnitude = choosing<true>::template loser<bits>;
      const bits plain = __builtin_bit_cast(bits, x);
      return x != x ? (Least ? ~magnitude : magnitude) : plain < 0 ? plain ^ magnitude : plain;
    } else {
      return x;
    }
  }
};

}  // namespace detail

}  // namespace kb::inline KB_BACKEND
