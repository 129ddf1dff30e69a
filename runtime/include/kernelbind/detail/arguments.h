// What both back ends' launchers share: a kernel's signature, and turning the runtime's arguments into its own.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/kernel.h>

#include <cstring>
#include <utility>

// Only generated files include this, so these warnings are off only there. They hold each kernel's parameters twice, in
// its prologue and in its body, and each copy leaves unused what only the other needs.
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"   // Such as unroll.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // Layouts with base classes are asserted too.
#elif defined(_MSC_VER)
#pragma warning(disable : 4100 4189)
#endif

namespace kb::inline KB_BACKEND::detail {

// The bytes of a struct. The launchers can declare and copy these even if T has no default constructor.
template <class T>
struct alignas(T) value_words {
  using word = std::conditional_t<alignof(T) < 4, unsigned char, std::uint32_t>;
  word words[sizeof(T) / sizeof(word)];
};

// How an argument of type T gets from the runtime to a kernel. It travels as a `wire`, and `read` makes a T of that.
// Narrow promises that a view's extents and strides are below KB_NARROW_LIMIT.
template <class T>
struct argument {
  using wire = std::conditional_t<std::is_scalar_v<T>, T, value_words<T>>;

  template <bool Narrow>
  KB_INLINE static T read(const wire& from) {
    return *reinterpret_cast<const T*>(&from);
  }
};

template <class T, int N>
struct argument<view<T, N>> {
  using wire = operand<N>;

  template <bool Narrow>
  KB_INLINE static view<T, N> read(const wire& from) {
    return view_factory::whole<T, N, Narrow>(from);
  }
};

template <class T>
  requires is_texture<T>
struct argument<T> {
  using wire = kb_texture_operand;

  template <bool Narrow>
  KB_INLINE static T read(const wire& from) {
    return texture_factory::make<T>(from);
  }
};

template <class T>
struct argument<bins<T>> {
  using wire = kb_bins_operand;

  template <bool Narrow>
  KB_INLINE static bins<T> read(const wire& from) {
    return bins_access::make<T>(from);
  }
};

// A kb_indexed_operand, with its reducer's fields as its own.
struct indexed_wire : kb_result_operand {
  std::int64_t rows, columns;
};
static_assert(sizeof(indexed_wire) == sizeof(kb_indexed_operand));

// A reducer has no `read`: each back end's reduction.h makes its threads' parts.
template <class T>
  requires is_reducer<T>
struct argument<T> {
  using wire = std::conditional_t<is_arg_reducer<T>, indexed_wire, kb_result_operand>;
};

// Reads one of the runtime's arguments on the host.
template <class T>
inline T read_argument(const void* from) {
  typename argument<T>::wire wire;
  std::memcpy(&wire, from, sizeof wire);
  return argument<T>::template read<false>(wire);
}

template <int N>
KB_INLINE index<N> make_index([[maybe_unused]] std::int64_t plane, [[maybe_unused]] std::int64_t row,
                              std::int64_t column) {
  if constexpr (N == 1) return index<1>(column);
  if constexpr (N == 2) return index<2>(row, column);
  if constexpr (N == 3) return index<3>(plane, row, column);
}

// Takes the signature of Kernel::kb_body apart. `type` is Launcher<Kernel, rank, the parameters' positions, their
// types...>.
template <template <class, int, class, class...> class Launcher, class Kernel, class Body = decltype(&Kernel::kb_body)>
struct launcher_of;

template <template <class, int, class, class...> class Launcher, class Kernel, int N, class... Args>
struct launcher_of<Launcher, Kernel, void (*)(index<N>, Args...)> {
  using type = Launcher<Kernel, N, std::index_sequence_for<Args...>, std::remove_cvref_t<Args>...>;
};

}  // namespace kb::inline KB_BACKEND::detail
