// CUDA's vocabulary, as kernels reach it on both back ends.
#include <kernelbind/kernel.h>
#include <kernelbind/vector_math.h>

#include <cmath>
#include <cstdio>

KB_KERNEL void float_maths(kb::index<1> i, kb::view<const float> x, kb::view<float, 2> out) {
  kb::require(out.extent(0) == 12 && out.extent(1) == x.size());
  const float v = x[i];
  out(0, i) = std::sqrt(v);
  out(1, i) = rsqrtf(v);
  out(2, i) = expf(v);
  out(3, i) = std::log(v);
  sincosf(v, &out(4, i), &out(5, i));
  out(6, i) = powf(v, 1.5f);
  out(7, i) = std::atan2(v, 2.0f);
  out(8, i) = tanhf(v);
  out(9, i) = sinpif(v);
  out(10, i) = __expf(-v);
  out(11, i) = __saturatef(v - 1) + std::floor(v);
}

template <class T>
KB_KERNEL void root_and_quotient(kb::index<1> i, kb::view<T> x, kb::view<T> y) {
  const T dividend = x[i];
  x[i] = std::sqrt(dividend);
  y[i] = dividend / y[i];
}
template void root_and_quotient<float>(kb::index<1>, kb::view<float>, kb::view<float>);
template void root_and_quotient<double>(kb::index<1>, kb::view<double>, kb::view<double>);

// Element-wise, so that the CPU takes the vector forms of these functions.
KB_KERNEL void damped_wave(kb::index<1> i, kb::view<const float> x, kb::view<float> narrow, kb::view<double> wide) {
  narrow[i] = std::exp(-x[i]) * std::cos(x[i]) + std::log(x[i]);
  const double v = x[i];
  wide[i] = std::exp(-v) * std::cos(v) + std::log(v);
}

KB_KERNEL void bit_tricks(kb::index<1> i, kb::view<const uint32_t> x, kb::view<uint4> out) {
  const uint32_t v = x[i];
  out[i] = make_uint4(__popc(v), __clz(static_cast<int>(v)), __byte_perm(v, 0, 0x0123), __umulhi(v, v));
}

KB_KERNEL void tally(kb::index<1> i, kb::view<const int> values, kb::view<int> totals,
                     kb::view<unsigned long long> wide, kb::view<float> count, kb::view<double> sum) {
  const int value = values[i];
  atomicAdd(&totals[0], value);
  atomicMin(&totals[1], value);
  atomicMax(&totals[2], value);
  atomicXor(&totals[3], value);
  atomicAdd(&wide[0], 1ULL << 32);
  atomicAdd(count.data(), 1.0f);
  atomicAdd(sum.data(), static_cast<double>(value));
}

// Each index takes a ticket, and one of them wins the compare-and-swap.
KB_KERNEL void take_tickets(kb::index<1> i, kb::view<int> state, kb::view<int> tickets, kb::view<bool> won) {
  tickets[i] = atomicAdd(&state[0], 1);
  won[i] = atomicCAS(&state[1], -1, static_cast<int>(i)) == -1;
}

KB_KERNEL void announce(kb::index<1> i, kb::view<const float> data) {
  if (data[i] < 0) printf("element %lld is %.2f, %s\n", static_cast<long long>(i), data[i], "negative");
}

KB_KERNEL void scale_halves(kb::index<1> i, kb::view<__half> data, __half factor, kb::view<__nv_bfloat16> coarse) {
  coarse[i] = __float2bfloat16(__half2float(data[i]));
  data[i] = data[i] * factor;
}

KB_KERNEL void shade(kb::index<1> i, kb::view<const float3> normals, float3 light, kb::view<float4> out) {
  const float3 normal = normalize(normals[i]);
  const float3 side = cross(normal, light) * 2.0f + light;
  out[i] = make_float4(side.x, side.y, side.z, dot(normal, light));
}

KB_KERNEL void unpack(kb::index<1> i, kb::view<const uchar4> pixels, int2 offset, kb::view<int2> out) {
  const uchar4 pixel = pixels[i];
  out[i] = make_int2(pixel.x + pixel.y, pixel.z - pixel.w) * 2 + offset;
}

KB_KERNEL void wide_sums(kb::index<1> i, kb::view<long long> a, kb::view<std::int64_t> b, kb::view<std::uint64_t> c) {
  kb::over(1000);
  atomicAdd(&a[0], -(i << 32));
  atomicAdd_system(&b[0], i);
  atomicAdd(&c[0], 1ULL << 40);
}

// Value i goes to cell i % cells, for any number of cells.
template <class T>
KB_KERNEL void extremes(kb::index<1> i, kb::view<const T> values, kb::view<T> least, kb::view<T> most,
                        kb::view<T> old_least, kb::view<T> old_most) {
  old_least[i] = atomicMin(&least[i % least.size()], values[i]);
  old_most[i] = atomicMax(&most[i % most.size()], values[i]);
}
template void extremes<float>(kb::index<1>, kb::view<const float>, kb::view<float>, kb::view<float>, kb::view<float>,
                              kb::view<float>);
template void extremes<double>(kb::index<1>, kb::view<const double>, kb::view<double>, kb::view<double>,
                               kb::view<double>, kb::view<double>);

KB_KERNEL void convert_vectors(kb::index<1> i, kb::view<const uchar4> pixels, kb::view<float4, 2> out) {
  const float4 all = make_float4(pixels[i]);
  out(i, 0) = all;
  out(i, 1) = make_float4(make_float3(0.5f));
  out(i, 2) = make_float4(make_float3(all), i);
  out(i, 3) = make_float4(make_int4(make_double3(make_float2(all * -0.5f), 7.9)));
}
