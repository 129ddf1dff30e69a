// A second library, always built with checks. DebugTests.cs expects the line numbers in the comments.
#include <kernelbind/kernel.h>

#include <cassert>

#include "checked_helpers.h"

KB_KERNEL void read_at(kb::index<1> i, kb::view<const int> table, kb::view<const int> at, kb::view<int> out) {
  out[i] = table[at[i]];  // line 9
}

KB_KERNEL void read_in_header(kb::index<1> i, kb::view<const int> table, kb::view<const int> at, kb::view<int> out) {
  out[i] = fetch(table, at[i]);
}

KB_KERNEL void write_at(kb::index<1> i, kb::view<const int2> at, kb::view<int, 2> out) {
  out(at[i].x, at[i].y) = 1;  // line 17
}

KB_KERNEL void read_above(kb::index<3> i, kb::view<const int, 3> from, kb::view<int, 3> to) {
  to[i] = from(i[0] + 1, i[1], i[2]);  // line 21
}

KB_KERNEL void quotient(kb::index<1> i, kb::view<int> data, kb::view<const int> divisors) {
  data[i] = data[i] / divisors[i];  // line 25
}

KB_KERNEL void modulo(kb::index<1> i, kb::view<int64_t> data, int64_t divisor) {
  data[i] %= divisor;  // line 29
}

KB_KERNEL void float_quotient(kb::index<1> i, kb::view<float> data, float divisor) { data[i] = data[i] / divisor; }

KB_KERNEL void fill_groups(kb::index<1> i, kb::view<int> out, int group) {
  kb::over(out.size() / group);  // line 35
  out[i] = 1;
}

KB_KERNEL void halve_even(kb::index<1> i, kb::view<int> data) {
  assert(data[i] % 2 == 0);  // line 40
  data[i] /= 2;
}

// Claims not to need the old contents, but leaves some of them.
KB_KERNEL void fill_even(kb::index<1> i, kb::view<float> out) {
  kb::discard(out);
  if (i % 2 == 0) out[i] = 1;
}

KB_KERNEL void accumulate(kb::index<1> i, kb::view<const float> from, kb::view<float> to) {
  kb::discard(to);
  to[i] = from[i] + 1;
}

// The other library has a kernel, a helper and a table of these names.
inline constexpr uint32_t kPrimes[] = {101, 103};
inline uint32_t prime(int k) { return kPrimes[k & 1]; }
KB_KERNEL void step(kb::index<1> i, kb::view<uint32_t> data, uint32_t addend) {
  data[i] = data[i] * prime(static_cast<int>(i)) + addend;
}

KB_KERNEL void modulo_index(kb::index<1> i, kb::view<int64_t> data) {
  data[i] = data[i] % i;  // line 63
}

KB_KERNEL void shift_texels(kb::index<2> i, kb::texture<int, 2> from, kb::writeonly_texture<int, 2> to, int down,
                            int right) {
  kb::over(1, 1);
  const int value = from(i[0] + down, i[1]);  // line 69
  to.set({i[0], i[1] + right}, value);
}

KB_KERNEL void add_row_below(kb::index<2> i, kb::view<const int, 2> from, kb::view<int, 2> to) {
  to[i] = from(i[0] + 1, i[1]) + from.clamped(i[0], i[1] - 1);  // line 74
}

KB_KERNEL void sum_steps(kb::index<1> i, kb::view<const int> table, kb::view<int> sums, int64_t step, int count) {
  int sum = 0;
  for (int k = 0; k < count; ++k) sum += table[i + 50 + k * step];  // line 79
  sums[i] = sum;
}

KB_KERNEL void misuse_part(kb::index<1> i, int kind, int at, kb::view<int, 2> m, kb::bins<int> totals) {
  kb::over(1);
  if (kind == 0) m.row(at)[0] = 1;
  if (kind == 1) m.row(0).slice(at, 2)[0] = 1;
  if (kind == 2) totals.add(at, 1);
  if (kind == 3) totals.add(at, m.row(0));
  if (kind == 4) static_cast<void>(kb::dot(m.row(0), m.row(1).slice(0, at)));
}
