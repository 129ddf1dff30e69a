// CUDA's conversion intrinsics: __float_as_int, __float2int_rn, __ll2double_rz and their relatives.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/rounding.h>

KB_DEVICE_ONLY inline int __float_as_int(float x) { return kb::detail::emulation::reinterpret<int>(x); }
KB_DEVICE_ONLY inline unsigned __float_as_uint(float x) { return kb::detail::emulation::reinterpret<unsigned>(x); }
KB_DEVICE_ONLY inline float __int_as_float(int x) { return kb::detail::emulation::reinterpret<float>(x); }
KB_DEVICE_ONLY inline float __uint_as_float(unsigned x) { return kb::detail::emulation::reinterpret<float>(x); }
KB_DEVICE_ONLY inline long long __double_as_longlong(double x) {
  return kb::detail::emulation::reinterpret<long long>(x);
}
KB_DEVICE_ONLY inline double __longlong_as_double(long long x) { return kb::detail::emulation::reinterpret<double>(x); }

KB_DEVICE_ONLY inline int __double2hiint(double x) { return static_cast<int>(kb::detail::emulation::bits_of(x) >> 32); }
KB_DEVICE_ONLY inline int __double2loint(double x) { return static_cast<int>(kb::detail::emulation::bits_of(x)); }
KB_DEVICE_ONLY inline double __hiloint2double(int high, int low) {
  return kb::detail::emulation::reinterpret<double>(static_cast<unsigned long long>(high) << 32 |
                                                    static_cast<unsigned>(low));
}

KB_DEVICE_ONLY inline double __int2double_rn(int n) { return n; }
KB_DEVICE_ONLY inline double __uint2double_rn(unsigned n) { return n; }

#define KB_INTEGER_CONVERSIONS(name, Integer, mode)                                              \
  KB_DEVICE_ONLY inline Integer __float2##name##_##mode(float x) {                               \
    return kb::detail::emulation::to_integer<Integer, kb::detail::emulation::rounding::mode>(x); \
  }                                                                                              \
  KB_DEVICE_ONLY inline Integer __double2##name##_##mode(double x) {                             \
    return kb::detail::emulation::to_integer<Integer, kb::detail::emulation::rounding::mode>(x); \
  }                                                                                              \
  KB_DEVICE_ONLY inline float __##name##2float_##mode(Integer n) {                               \
    using namespace kb::detail::emulation;                                                       \
    return to_float<rounding::mode>(to_double<rounding::odd>(n));                                \
  }

#define KB_CONVERSIONS(mode)                                                           \
  KB_INTEGER_CONVERSIONS(int, int, mode)                                               \
  KB_INTEGER_CONVERSIONS(uint, unsigned, mode)                                         \
  KB_INTEGER_CONVERSIONS(ll, long long, mode)                                          \
  KB_INTEGER_CONVERSIONS(ull, unsigned long long, mode)                                \
  KB_DEVICE_ONLY inline float __double2float_##mode(double x) {                        \
    return kb::detail::emulation::to_float<kb::detail::emulation::rounding::mode>(x);  \
  }                                                                                    \
  KB_DEVICE_ONLY inline double __ll2double_##mode(long long n) {                       \
    return kb::detail::emulation::to_double<kb::detail::emulation::rounding::mode>(n); \
  }                                                                                    \
  KB_DEVICE_ONLY inline double __ull2double_##mode(unsigned long long n) {             \
    return kb::detail::emulation::to_double<kb::detail::emulation::rounding::mode>(n); \
  }

KB_CONVERSIONS(rn)
KB_CONVERSIONS(rz)
KB_CONVERSIONS(ru)
KB_CONVERSIONS(rd)

#undef KB_CONVERSIONS
#undef KB_INTEGER_CONVERSIONS
