// How kernelbind adds an overload that CUDA lacks without taking a call from a program that has its own.
#pragma once

#include <kernelbind/detail/config.h>

#include <type_traits>

namespace kb::inline KB_BACKEND::detail {

// A parameter that takes what a T takes, but by a user-defined conversion, which is the worst kind. A function template
// with such parameters loses to every other overload that fits: CUDA's, helper_math.h's, and the user's own templates.
template <class T>
struct fallback_argument {
  template <class From>
    requires std::is_convertible_v<const From&, T>
  KB_INLINE fallback_argument(const From& from) : value(static_cast<T>(from)) {}

  T value;
};

}  // namespace kb::inline KB_BACKEND::detail
