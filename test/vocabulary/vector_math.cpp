// <kernelbind/vector_math.h> gives known answers for every vector type, and compiles as device code.
//
// RUN: %cxx -std=c++20 %includes -Wall -Wextra -Werror %s -o %t
// RUN: %t
// RUN: %clangxx -std=c++20 %includes -Wall -Wextra -Werror -fsyntax-only %s
// DEFINE: %{nvcc} = %nvcc -std=c++20 -I%S/../../runtime/include --expt-relaxed-constexpr -Werror all-warnings
// RUN: %if nvcc %{ %{nvcc} -x cu -ptx %s -o %t.ptx %}

#include <kernelbind/vector_math.h>

#include <algorithm>

// Makes std::min, std::clamp and std::lerp rivals of ours.
using namespace std;

#define EXPECT(...) \
  if (!(__VA_ARGS__)) printf("line %d: %s\n", __LINE__, #__VA_ARGS__), ++failed

template <class A, class B>
concept multiplies = requires(A a, B b) { a * b; };
static_assert(multiplies<float2, int> && multiplies<double, float3> && multiplies<uint4, int>);
static_assert(!multiplies<int2, float> && !multiplies<float2, float3> && !multiplies<float2, int2>);
static_assert(!multiplies<uchar4, uchar4>);

// The first elements, as many as V has.
template <class V>
__device__ V of(double x, double y, double z, double w) {
  using T = decltype(V::x);
  V v{};
  v.x = T(x);
  v.y = T(y);
  if constexpr (sizeof(V) > 2 * sizeof(T)) v.z = T(z);
  if constexpr (sizeof(V) > 3 * sizeof(T)) v.w = T(w);
  return v;
}

template <class V>
__device__ void check(int& failed) {
  using T = decltype(V::x);
  constexpr int width = sizeof(V) / sizeof(T);
  const V a = of<V>(12, 6, 24, 4), b = of<V>(3, 2, 4, 1);
  EXPECT(a != of<V>(12, width == 2 ? 0 : 6, width == 3 ? 0 : 24, 0));
  EXPECT(a + b == of<V>(15, 8, 28, 5) && a - b == of<V>(9, 4, 20, 3));
  EXPECT(a * b == of<V>(36, 12, 96, 4) && a / b == of<V>(4, 3, 6, 4));
  EXPECT(24 / a == of<V>(2, 4, 1, 6) && a / 2 == of<V>(6, 3, 12, 2));
  V c = a;
  (c -= b) *= 2;
  EXPECT(c == of<V>(18, 8, 40, 6));
  EXPECT(dot(a, b) == (width == 2 ? 48 : width == 3 ? 144 : 148));
  EXPECT(min(a, 4 * b - 1) == of<V>(11, 6, 15, 3) && max(7, a) == of<V>(12, 7, 24, 7));
  EXPECT(clamp(a, 7, 4 * b) == of<V>(12, 7, 16, 4) && clamp(a, b, 2 * b) == 2 * b);
  if constexpr (is_signed_v<T>) EXPECT(abs(-a) == a && -a == 0 - a);
  if constexpr (is_integral_v<T>) {
    EXPECT(a % 5 == of<V>(2, 1, 4, 4) && (a >> b) == of<V>(1, 1, 1, 2) && (1 << b) == of<V>(8, 4, 16, 2));
    EXPECT((a & ~b) == of<V>(12, 4, 24, 4) && (a | b) == of<V>(15, 6, 28, 5) && (a ^ a) == V{});
  } else {
    const V x = of<V>(-2.5, 0.25, 1.5, 4);
    EXPECT(floor(x) == of<V>(-3, 0, 1, 4) && ceil(x) == of<V>(-2, 1, 2, 4) && round(x) == of<V>(-3, 0, 2, 4));
    EXPECT(trunc(x) == of<V>(-2, 0, 1, 4) && frac(x) == of<V>(0.5, 0.25, 0.5, 0) && fmod(x, 1) == x - trunc(x));
    EXPECT(sqrt(pow(x, 2)) == fabs(x) && distance(exp(log(a)), a) < 1e-4);
    EXPECT(saturate(x) == of<V>(0, 0.25, 1, 1) && lerp(a, b, 0.25) == of<V>(9.75, 5, 19, 3.25));
    EXPECT(length(of<V>(3, 4, 12, 84)) == (width == 2 ? 5 : width == 3 ? 13 : 85));
    EXPECT(normalize(of<V>(0, -4, 0, 0)) == of<V>(0, -1, 0, 0) &&
           reflect(a, of<V>(0, 1, 0, 0)) == of<V>(12, -6, 24, 4));
  }
}

// A user's own overload is preferred to ours.
__device__ int3 cross(int3, int3) { return {7, 7, 7}; }

__global__ void check_all(int* result) {
  int failed = 0;
  check<float2>(failed), check<float3>(failed), check<float4>(failed);
  check<double2>(failed), check<double3>(failed), check<double4_32a>(failed);
  check<int2>(failed), check<int3>(failed), check<int4>(failed);
  check<uint2>(failed), check<uint3>(failed), check<uint4>(failed);
  EXPECT(cross(int3{}, int3{}).x == 7);
  EXPECT(cross(float3{1, 2, 3}, float3{4, 5, 7}) == float3{-1, 5, -3});
  EXPECT(lerp(2.0f, 4.0f, 0.25f) == 2.5f && clamp(NAN, 1.0f, 2.0f) == 1 && clamp(5, 1, 3) == 3);
  *result = failed;
}

#if !KB_NVCC
int main() {
  int failed = 0;
  check_all(&failed);
  return failed != 0;
}
#endif
