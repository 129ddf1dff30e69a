// The two 16-bit floating-point encodings, in integer arithmetic that vectorises.
#pragma once

#include <kernelbind/emulation/rounding.h>
#include <kernelbind/emulation/scalar.h>

namespace kb::inline KB_BACKEND::detail::emulation {

// The bits that a GPU gives any NaN when it converts to either format.
inline constexpr unsigned canonical_nan = 0x7fff;

// Drops the low bits, rounding to nearest and ties to even. A carry moves on into the exponent, as it should.
constexpr unsigned shift_rounding(unsigned bits, int count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// IEEE 754 binary16: 5 bits of exponent and 10 of fraction.
struct binary16 {
  static constexpr unsigned rebias = (127 - 15) << 23;

  static constexpr float decode(unsigned bits) {
    const unsigned magnitude = bits & 0x7fff;
    const unsigned normal = (magnitude << 13) + (magnitude < 0x7c00 ? rebias : 2 * rebias);
    const unsigned subnormal = bits_of(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24f);
    return reinterpret<float>((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
  }

  static constexpr unsigned short encode(float x) {
    const unsigned magnitude = bits_of(x) & 0x7fffffff;
    const unsigned normal = shift_rounding(magnitude - rebias, 13);
    // Floats above 1/2 are spaced like subnormal halves, so the addition does the rounding.
    const unsigned subnormal = bits_of(reinterpret<float>(magnitude) + 0.5f) - bits_of(0.5f);
    const unsigned unbounded = magnitude < bits_of(0x1p-14f) ? subnormal : normal;
    const unsigned number = (unbounded < 0x7c00 ? unbounded : 0x7c00) | (bits_of(x) >> 16 & 0x8000);
    return static_cast<unsigned short>(is_nan(x) ? canonical_nan : number);
  }
};

// bfloat16: the top half of a float.
struct brain16 {
  static constexpr float decode(unsigned bits) { return reinterpret<float>(bits << 16); }

  static constexpr unsigned short encode(float x) {
    return static_cast<unsigned short>(is_nan(x) ? canonical_nan : shift_rounding(bits_of(x), 16));
  }
};

// The types that convert to a 16-bit float: those that promote to one of these.
// `+` on an enum would consider the halves' own operators, and so this concept again.
template <class T>
concept number = std::is_scalar_v<T> && std::is_convertible_v<T, double> &&
                 requires(std::conditional_t<std::is_enum_v<T>, int, T> x) {
                   { +x } -> one_of<float, double, int, unsigned, long, unsigned long, long long, unsigned long long>;
                 };

template <class Format>
inline float decode(unsigned short bits) {
  KB_ON_GPU(if (std::is_same_v<Format, binary16>) return gpu::compute<"cvt.f32.f16", float>(bits));
  return Format::decode(bits);
}

// Encodes a number of any type, with a single rounding.
template <class Format, rounding Mode = rounding::rn, class T>
inline unsigned short encode(T x) {
  KB_ON_GPU(if (gpu::can_encode<Format, Mode, T>()) return gpu::encode<Format, Mode>(x));
  if constexpr (std::is_same_v<T, double>) {
    return encode<Format, Mode>(to_float<rounding::odd>(x));
  } else if constexpr (std::is_integral_v<T>) {
    return encode<Format, Mode>(to_double<rounding::odd>(x));
  } else if constexpr (Mode == rounding::rn) {
    return Format::encode(x);
  } else {
    const unsigned short nearest = Format::encode(x);
    const float got = std::fabs(Format::decode(nearest)), wanted = std::fabs(x);
    return from_nearest<Mode>(nearest, (got < wanted) | (got > wanted), got > wanted);
  }
}

// a * b + c for 16-bit operands, ready to be rounded to their format. The product is exact in double.
inline double fused_to_odd(float a, float b, float c) { return sum<rounding::odd>(static_cast<double>(a) * b, c); }

}  // namespace kb::inline KB_BACKEND::detail::emulation
