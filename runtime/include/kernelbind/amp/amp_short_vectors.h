// C++ AMP's vectors of two to four numbers.
#pragma once

#include <kernelbind/amp/amp.h>
#include <kernelbind/amp/parts/norms.h>

namespace Concurrency::inline KB_BACKEND {

namespace graphics {

template <class T, int N>
class vector_of;

}  // namespace graphics

namespace parts {

// NOLINTBEGIN(bugprone-macro-parentheses): these take names and operators.
#define KB_AMP_COMPONENT(name, colour) \
  union {                              \
    T name;                            \
    T colour;                          \
  };                                   \
  KB_AMP_ACCESSORS(name, name) KB_AMP_ACCESSORS(colour, name)
#define KB_AMP_ACCESSORS(name, field)              \
  KB_INLINE T get_##name() const { return field; } \
  KB_INLINE T& ref_##name() { return field; }      \
  KB_INLINE void set_##name(T value) { field = value; }

// A vector's fields, each under its two names, as in x and r. Nothing here is constexpr, because nvcc 13.0 makes
// invalid code of a constant that has such unions.
template <class T, int N>
struct components;

template <class T>
struct components<T, 2> {
  KB_INLINE components() : x(), y() {}
  KB_AMP_COMPONENT(x, r)
  KB_AMP_COMPONENT(y, g)
};
template <class T>
struct components<T, 3> {
  KB_INLINE components() : x(), y(), z() {}
  KB_AMP_COMPONENT(x, r)
  KB_AMP_COMPONENT(y, g)
  KB_AMP_COMPONENT(z, b)
};
template <class T>
struct components<T, 4> {
  KB_INLINE components() : x(), y(), z(), w() {}
  KB_AMP_COMPONENT(x, r)
  KB_AMP_COMPONENT(y, g)
  KB_AMP_COMPONENT(z, b)
  KB_AMP_COMPONENT(w, a)
};

#undef KB_AMP_ACCESSORS
#undef KB_AMP_COMPONENT

// Component k of a vector, or a number itself.
template <class Vector>
KB_INLINE auto& component(Vector& v, [[maybe_unused]] int k) {
  if constexpr (requires { v.w; })
    return k == 0 ? v.x : k == 1 ? v.y : k == 2 ? v.z : v.w;
  else if constexpr (requires { v.z; })
    return k == 0 ? v.x : k == 1 ? v.y : v.z;
  else if constexpr (requires { v.y; })
    return k == 0 ? v.x : v.y;
  else
    return v;
}

// The target of an assignment such as `v.zx = ...`.
template <class T, int N, int... Which>
struct swizzled {
  using part = graphics::vector_of<T, sizeof...(Which)>;

  // `value` is a copy, because it may be the vector that is being assigned to, as in `v.yx = v`.
  KB_INLINE part operator=(part value) const {
    int k = 0;
    ((component(whole, Which) = component(value, k++)), ...);
    return value;
  }

#define KB_AMP_UPDATE(op)                                      \
  KB_INLINE part operator op## = (const part& value) const {   \
    return *this = whole.template kb_get<Which...>() op value; \
  }
  KB_AMP_UPDATE(+)
  KB_AMP_UPDATE(-)
  KB_AMP_UPDATE(*)
  KB_AMP_UPDATE(/)
  KB_AMP_UPDATE(%)
  KB_AMP_UPDATE(&)
  KB_AMP_UPDATE(|)
  KB_AMP_UPDATE(^)
  KB_AMP_UPDATE(<<)
  KB_AMP_UPDATE(>>)
#undef KB_AMP_UPDATE

  graphics::vector_of<T, N>& whole;
};

}  // namespace parts

namespace graphics {

template <class T, int N>
class KB_ANNOTATE("kb::vector") vector_of : public parts::components<T, N> {
  static constexpr bool is_norm = std::is_class_v<T>;
  using number = std::conditional_t<is_norm, float, T>;

 public:
  using value_type = T;
  static constexpr int size = N;

  vector_of() = default;
  KB_INLINE vector_of(T all) { fill(all, all, all, all); }
  KB_INLINE explicit vector_of(float all)
    requires is_norm
      : vector_of(T(all)) {}
  KB_INLINE vector_of(number a, number b)
    requires(N == 2)
  {
    fill(T(a), T(b), {}, {});
  }
  KB_INLINE vector_of(number a, number b, number c)
    requires(N == 3)
  {
    fill(T(a), T(b), T(c), {});
  }
  KB_INLINE vector_of(number a, number b, number c, number d)
    requires(N == 4)
  {
    fill(T(a), T(b), T(c), T(d));
  }
  template <class U>
  KB_INLINE explicit vector_of(const vector_of<U, N>& other) {
    for (int k = 0; k < N; ++k) parts::component(*this, k) = static_cast<T>(parts::component(other, k));
  }

#define KB_AMP_EACH(op)                                                                       \
  KB_INLINE vector_of& operator op## = (const vector_of& other) {                             \
    for (int k = 0; k < N; ++k) parts::component(*this, k) op## = parts::component(other, k); \
    return *this;                                                                             \
  }                                                                                           \
  KB_INLINE friend vector_of operator op(vector_of a, const vector_of& b) { return a op## = b; }
  KB_AMP_EACH(+)
  KB_AMP_EACH(-)
  KB_AMP_EACH(*)
  KB_AMP_EACH(/)
  KB_AMP_EACH(%)
  KB_AMP_EACH(&)
  KB_AMP_EACH(|)
  KB_AMP_EACH(^)
  KB_AMP_EACH(<<)
  KB_AMP_EACH(>>)
#undef KB_AMP_EACH

  KB_INLINE vector_of operator-() const { return *this * static_cast<T>(-1); }
  KB_INLINE vector_of operator~() const { return *this ^ ~T(); }
  KB_INLINE vector_of& operator++() { return *this += T(1); }
  KB_INLINE vector_of& operator--() { return *this -= T(1); }
  KB_INLINE vector_of operator++(int) { return std::exchange(*this, *this + T(1)); }
  KB_INLINE vector_of operator--(int) { return std::exchange(*this, *this - T(1)); }

  KB_INLINE friend bool operator==(const vector_of& a, const vector_of& b) {
    bool same = true;
    for (int k = 0; k < N; ++k) same = same && parts::component(a, k) == parts::component(b, k);
    return same;
  }

  // Swizzles such as `v.zx` are properties in Visual Studio, which other compilers lack. The tool rewrites each as a
  // call of kb_get or kb_set.
  template <int... Which>
    requires((Which < N) && ...)
  KB_INLINE const vector_of<T, sizeof...(Which)> kb_get() const {
    return {parts::component(*this, Which)...};
  }
  template <int... Which>
    requires((Which < N) && ...)
  KB_INLINE parts::swizzled<T, N, Which...> kb_set() {
    return {*this};
  }

// For the tool's parse alone, each swizzle is a member, so that a use resolves and the tool can find it.
#ifdef KB_PARSE
#define KB_AMP_SWIZZLE(count, name) KB_ANNOTATE("kb::swizzle") static vector_of<T, count> name;
#define KB_AMP_LAST(count, s, p, q, u, v) \
  KB_AMP_SWIZZLE(count, s##p) KB_AMP_SWIZZLE(count, s##q) KB_AMP_SWIZZLE(count, s##u) KB_AMP_SWIZZLE(count, s##v)
#define KB_AMP_THIRD(s, p, q, u, v) \
  KB_AMP_LAST(3, s, p, q, u, v)     \
  KB_AMP_LAST(4, s##p, p, q, u, v)  \
  KB_AMP_LAST(4, s##q, p, q, u, v) KB_AMP_LAST(4, s##u, p, q, u, v) KB_AMP_LAST(4, s##v, p, q, u, v)
#define KB_AMP_SECOND(s, p, q, u, v) \
  KB_AMP_LAST(2, s, p, q, u, v)      \
  KB_AMP_THIRD(s##p, p, q, u, v)     \
  KB_AMP_THIRD(s##q, p, q, u, v) KB_AMP_THIRD(s##u, p, q, u, v) KB_AMP_THIRD(s##v, p, q, u, v)
#define KB_AMP_SWIZZLES(p, q, u, v) \
  KB_AMP_SECOND(p, p, q, u, v) KB_AMP_SECOND(q, p, q, u, v) KB_AMP_SECOND(u, p, q, u, v) KB_AMP_SECOND(v, p, q, u, v)
  KB_AMP_SWIZZLES(x, y, z, w)
  KB_AMP_SWIZZLES(r, g, b, a)
#endif

 private:
  KB_INLINE void fill(T first, T second, T third, T fourth) {
    for (int k = 0; k < N; ++k) parts::component(*this, k) = k == 0 ? first : k == 1 ? second : k == 2 ? third : fourth;
  }
};

using uint = unsigned;

#define KB_AMP_VECTORS(T, separator)       \
  using T##separator##2 = vector_of<T, 2>; \
  using T##separator##3 = vector_of<T, 3>; \
  using T##separator##4 = vector_of<T, 4>;
// NOLINTEND(bugprone-macro-parentheses)
KB_AMP_VECTORS(int, _)
KB_AMP_VECTORS(uint, _)
KB_AMP_VECTORS(float, _)
KB_AMP_VECTORS(double, _)
KB_AMP_VECTORS(norm, _)
KB_AMP_VECTORS(unorm, _)

// CUDA has global types named float4 and so on. To mean these, code must qualify the name, or have a using-declaration
// inside a namespace or a function.
namespace direct3d {
using graphics::uint;
KB_AMP_VECTORS(int, )
KB_AMP_VECTORS(uint, )
KB_AMP_VECTORS(float, )
KB_AMP_VECTORS(double, )
KB_AMP_VECTORS(norm, )
KB_AMP_VECTORS(unorm, )
}  // namespace direct3d

#undef KB_AMP_VECTORS

template <class T, int N>
struct short_vector {
  using type = std::conditional_t<N == 1, T, vector_of<T, N>>;
};

template <class T>
struct short_vector_traits {
  using value_type = T;
  static constexpr int size = 1;
};

template <class T, int N>
struct short_vector_traits<vector_of<T, N>> {
  using value_type = T;
  static constexpr int size = N;
};

}  // namespace graphics

}  // namespace Concurrency::inline KB_BACKEND
