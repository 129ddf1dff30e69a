// CUDA's integer intrinsics. They wrap where the GPU does, so the arithmetic is unsigned or wider than its operands.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/vectors.h>

#include <bit>

namespace kb::inline KB_BACKEND::detail::emulation {

// Swaps each group of bits that the mask selects with its upper neighbour.
constexpr unsigned swap_groups(unsigned x, unsigned mask, int width) {
  return (x & mask) << width | (x >> width & mask);
}

constexpr unsigned long long joined(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

KB_DEVICE_ONLY inline int __popc(unsigned x) { return std::popcount(x); }
KB_DEVICE_ONLY inline int __popcll(unsigned long long x) { return std::popcount(x); }
KB_DEVICE_ONLY inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
KB_DEVICE_ONLY inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
KB_DEVICE_ONLY inline int __ffs(int x) { return x == 0 ? 0 : std::countr_zero(static_cast<unsigned>(x)) + 1; }
KB_DEVICE_ONLY inline int __ffsll(long long x) {
  return x == 0 ? 0 : std::countr_zero(static_cast<unsigned long long>(x)) + 1;
}

KB_DEVICE_ONLY inline unsigned __brev(unsigned x) {
  x = kb::detail::emulation::swap_groups(x, 0x55555555, 1);
  x = kb::detail::emulation::swap_groups(x, 0x33333333, 2);
  x = kb::detail::emulation::swap_groups(x, 0x0f0f0f0f, 4);
  x = kb::detail::emulation::swap_groups(x, 0x00ff00ff, 8);
  return kb::detail::emulation::swap_groups(x, 0x0000ffff, 16);
}

KB_DEVICE_ONLY inline unsigned long long __brevll(unsigned long long x) {
  return kb::detail::emulation::joined(__brev(static_cast<unsigned>(x >> 32)), __brev(static_cast<unsigned>(x)));
}

KB_DEVICE_ONLY inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned source = selector >> 4 * byte & 7;
    result |= ((source < 4 ? low : high) >> 8 * (source & 3) & 0xff) << 8 * byte;
  }
  return result;
}

KB_DEVICE_ONLY inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(kb::detail::emulation::joined(low, high) << (shift < 32 ? shift : 32) >> 32);
}
KB_DEVICE_ONLY inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(kb::detail::emulation::joined(low, high) >> (shift < 32 ? shift : 32));
}
KB_DEVICE_ONLY inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
KB_DEVICE_ONLY inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

KB_DEVICE_ONLY inline int __mul24(int a, int b) {
  return static_cast<int>(static_cast<unsigned>(a << 8 >> 8) * static_cast<unsigned>(b << 8 >> 8));
}
KB_DEVICE_ONLY inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
KB_DEVICE_ONLY inline int __mulhi(int a, int b) { return static_cast<int>(static_cast<long long>(a) * b >> 32); }
KB_DEVICE_ONLY inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(static_cast<unsigned long long>(a) * b >> 32);
}

KB_DEVICE_ONLY inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  const unsigned long long a_low = a & 0xffffffff, a_high = a >> 32, b_low = b & 0xffffffff, b_high = b >> 32;
  const unsigned long long first = a_high * b_low + (a_low * b_low >> 32);
  const unsigned long long second = a_low * b_high + (first & 0xffffffff);
  return a_high * b_high + (first >> 32) + (second >> 32);
}

KB_DEVICE_ONLY inline long long __mul64hi(long long a, long long b) {
  // Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half.
  const unsigned long long x = a, y = b;
  return static_cast<long long>(__umul64hi(x, y) - (a < 0 ? y : 0) - (b < 0 ? x : 0));
}

KB_DEVICE_ONLY inline unsigned __sad(int a, int b, unsigned sum) {
  const unsigned difference = static_cast<unsigned>(a) - static_cast<unsigned>(b);
  return a < b ? sum - difference : sum + difference;
}
KB_DEVICE_ONLY inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a < b ? b - a : a - b); }

// Averages, rounded down and up.
KB_DEVICE_ONLY inline int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
KB_DEVICE_ONLY inline int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
KB_DEVICE_ONLY inline unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
KB_DEVICE_ONLY inline unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

KB_DEVICE_ONLY inline int __dp4a(char4 a, char4 b, int sum) {
  return static_cast<int>(static_cast<unsigned>(sum) + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
}
KB_DEVICE_ONLY inline unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum) {
  return sum + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}
KB_DEVICE_ONLY inline int __dp4a(int a, int b, int sum) {
  return __dp4a(std::bit_cast<char4>(a), std::bit_cast<char4>(b), sum);
}
KB_DEVICE_ONLY inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  return __dp4a(std::bit_cast<uchar4>(a), std::bit_cast<uchar4>(b), sum);
}
