// One program, built on our headers and on the toolkit's, prints the same: layouts, constants, and the results of the
// 16-bit functions that CUDA also implements for the host. Both builds refuse the same expressions.
//
// REQUIRES: nvcc
// RUN: %cxx -std=c++20 %includes -Wall -Wextra -Werror -O1 %s -o %t.ours
// RUN: %nvcc -std=c++20 -w -x cu %s -o %t.cuda
// RUN: %t.ours > %t.ours.txt
// RUN: %t.cuda > %t.cuda.txt
// RUN: diff %t.cuda.txt %t.ours.txt

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <vector_functions.h>
#include <vector_types.h>

#include <cstddef>
#include <typeinfo>

#include "Inputs/check.h"

template <class A, class B>
concept multiplies = requires(A a, B b) { a * b; };
template <class A, class B>
concept has_min = requires(A a, B b) { min(a, b); };
template <class T>
concept adds_atomically = requires(T* address, T value) { atomicAdd(address, value); };
template <class T>
concept loads = requires(const T* address) { __ldg(address); };

static_assert(multiplies<half, half> && !multiplies<half, float> && !multiplies<int, nv_bfloat16>);
static_assert(!multiplies<half, nv_bfloat16> && !multiplies<half2, half> && !multiplies<float2, float2>);
static_assert(!std::is_convertible_v<half, nv_bfloat16> && std::is_constructible_v<nv_bfloat16, half>);
static_assert(std::is_convertible_v<half, double> && !std::is_assignable_v<half&, long>);
static_assert(std::is_convertible_v<char, half> && std::is_convertible_v<bool, half>);
static_assert(!std::is_constructible_v<half, long double> && !std::is_constructible_v<half, std::byte>);
static_assert(has_min<int, unsigned> && has_min<short, char> && has_min<float, double>);
static_assert(!has_min<int, long> && !has_min<long, long long> && !has_min<int, float>);
static_assert(adds_atomically<unsigned long long> && !adds_atomically<long long> && !adds_atomically<unsigned long>);
static_assert(loads<float4> && loads<half2> && !loads<float3> && !loads<bool>);

template <class V>
void print_layout(const char* name) {
  std::printf("%s: size %zu, alignment %zu, x at %zu", name, sizeof(V), alignof(V), offsetof(V, x));
  if constexpr (requires(V v) { v.y; }) std::printf(", y at %zu", offsetof(V, y));
  if constexpr (requires(V v) { v.z; }) std::printf(", z at %zu", offsetof(V, z));
  if constexpr (requires(V v) { v.w; }) std::printf(", w at %zu", offsetof(V, w));
  std::printf(", of %s\n", typeid(decltype(V::x)).name());
}

#define LAYOUT(V) print_layout<V>(#V)
#define LAYOUTS(stem) LAYOUT(stem##1), LAYOUT(stem##2), LAYOUT(stem##3), LAYOUT(stem##4)
#define WIDE_LAYOUTS(stem) LAYOUTS(stem), LAYOUT(stem##4_16a), LAYOUT(stem##4_32a)

void print_layouts() {
  LAYOUTS(char), LAYOUTS(uchar), LAYOUTS(short), LAYOUTS(ushort), LAYOUTS(int), LAYOUTS(uint), LAYOUTS(float);
  WIDE_LAYOUTS(long), WIDE_LAYOUTS(ulong), WIDE_LAYOUTS(longlong), WIDE_LAYOUTS(ulonglong), WIDE_LAYOUTS(double);
  LAYOUT(dim3), LAYOUT(half2), LAYOUT(nv_bfloat162);
}

#define CONSTANT(name) std::printf(#name " %a\n", CUDART_##name)
#define BOTH(name) CONSTANT(name), CONSTANT(name##_F)

void print_constants() {
  BOTH(ZERO), BOTH(ONE), BOTH(THIRD), BOTH(SQRT_HALF), BOTH(SQRT_TWO), BOTH(PI), BOTH(PIO2), BOTH(PIO4), BOTH(3PIO4);
  BOTH(2_OVER_PI), BOTH(L2E), BOTH(L2T), BOTH(LG2), BOTH(LGE), BOTH(LN2), BOTH(LNT), BOTH(LNPI);
  CONSTANT(SQRT_2_OVER_PI_F), CONSTANT(TWOTHIRD), CONSTANT(SQRT_2PI), CONSTANT(SQRT_PIO2), CONSTANT(SQRT_2OPI);
}

template <class T>
std::uint64_t digest(T result) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(result);
  } else if constexpr (requires { result.y; }) {
    return digest(result.x) * 31 + digest(result.y);
  } else {
    const float value = result;
    return std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value);
  }
}

// Prints a hash of the results for every a. The other operand is in turn equal, opposite and random.
template <class Half, class Pair, class Function>
void print_results(const char* text, Function function) {
  std::uint64_t hash = 0;
  for (std::uint32_t i = 0; i < 3 * 65536; ++i) {
    const std::uint64_t other = i < 65536 ? i : i < 2 * 65536 ? i ^ 0x8000 : random_bits();
    const Half a = std::bit_cast<Half>(std::uint16_t(i)), b = std::bit_cast<Half>(std::uint16_t(other));
    const float x = std::bit_cast<float>(i << 16 | std::uint16_t(random_integer()));
    hash = (hash ^ hash >> 29) * 0x100000001b3 + digest(function(a, b, Pair(a, b), Pair(b, b), x, random_integer()));
  }
  std::printf("%s %s: %llx\n", typeid(Half).name(), text, static_cast<unsigned long long>(hash));
}

#define RESULTS(...)                                                                                                 \
  print_results<H, Pair>(                                                                                            \
      #__VA_ARGS__, []([[maybe_unused]] H a, [[maybe_unused]] H b, [[maybe_unused]] Pair p, [[maybe_unused]] Pair q, \
                       [[maybe_unused]] float x, [[maybe_unused]] std::uint64_t n) { return __VA_ARGS__; })
#define SCALARS(name) RESULTS(name(a, b))
#define PAIRS(name) RESULTS(name(p, q))
#define OPERATOR(op) RESULTS(a op b), RESULTS(p op q)
#define COMPARISON(name, op) \
  SCALARS(__h##name), SCALARS(__h##name##u), PAIRS(__h##name##2), PAIRS(__hb##name##2), OPERATOR(op)

template <class H, class Pair>
void print_shared_functions() {
  RESULTS(bool(a)), RESULTS(char(a)), RESULTS(std::uint8_t(a)), RESULTS(short(a)), RESULTS(std::uint16_t(a));
  RESULTS(int(a)), RESULTS(unsigned(a)), RESULTS(std::int64_t(a)), RESULTS(std::uint64_t(a));
  RESULTS(H(x)), RESULTS(H(x * 1.000000001)), RESULTS(H(int(n))), RESULTS(H(n)), RESULTS(half(a)),
      RESULTS(nv_bfloat16(a));
  OPERATOR(+), OPERATOR(-), OPERATOR(*), OPERATOR(/), OPERATOR(-=), RESULTS(++a), RESULTS(a--), RESULTS(-p);
  COMPARISON(eq, ==), COMPARISON(ne, !=), COMPARISON(lt, <), COMPARISON(le, <=), COMPARISON(gt, >), COMPARISON(ge, >=);
  SCALARS(__hmin), SCALARS(__hmax), PAIRS(__hmin2), PAIRS(__hmax2);
  SCALARS(__hadd_sat), SCALARS(__hsub_sat), SCALARS(__hmul_sat), PAIRS(__hadd2_sat), PAIRS(__hmul2_rn);
  RESULTS(__hisinf(a)), RESULTS(__hisnan(a)), RESULTS(__habs2(p)), RESULTS(__lowhigh2highlow(p));
}

void print_other_functions() {
  using H = half;
  using Pair = half2;
  RESULTS(__float2half_rz(x)), RESULTS(__float2half_ru(x)), RESULTS(__float2half_rd(x));
  RESULTS(__float2bfloat16_rz(x)), RESULTS(__float2bfloat16_ru(x)), RESULTS(__float2bfloat16_rd(x));
  RESULTS(__int2half_rz(int(n))), RESULTS(__ull2half_ru(n)), RESULTS(__short2half_rd(short(n)));
  // Not for bfloat16, whose host forms ignore the sign of zero, unlike the GPU's instructions.
  SCALARS(__hmin_nan), SCALARS(__hmax_nan);
  PAIRS(__lows2half2), PAIRS(__highs2half2), RESULTS(__high2half2(p)), RESULTS(__half22float2(p));
}

int main() {
  print_layouts();
  print_constants();
  print_shared_functions<half, half2>();
  print_shared_functions<nv_bfloat16, nv_bfloat162>();
  print_other_functions();
}
