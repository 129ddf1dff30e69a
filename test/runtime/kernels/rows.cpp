// Rows, slices and iterators, and the sums inside one index.
#include <kernelbind/kernel.h>

#include <cstdint>

KB_KERNEL void total_each_row(kb::index<1> i, kb::view<const int, 2> m, kb::view<int> sums) {
  unsigned sum = 0;
  for (const int x : m.row(i)) sum += static_cast<unsigned>(x);
  sums[i] = static_cast<int>(sum);
}

// Each element is the one at the index, by way of its row.
KB_KERNEL void negate_by_rows(kb::index<2> i, kb::view<const int, 2> from, kb::view<int, 2> to) {
  auto [y, x] = i;
  const auto row = to.row(y);
  row[x] = ~from.row(y)[x];
}

// The other view is element-wise, which must not make the runtime join the rows.
KB_KERNEL void add_first_column(kb::index<2> i, kb::view<const int, 2> from, kb::view<int, 2> to) {
  to[i] ^= from.row(i[0])[0];
}

KB_KERNEL void mirror_planes(kb::index<3> i, kb::view<const int, 3> from, kb::view<int, 3> to) {
  auto [z, y, x] = i;
  x = from.extent(2) - 1 - x;
  to.row(z).row(y)[i[2]] = from.row(z)(y, x);
}

inline void count_up(kb::view<int> part, int first) {
  for (int& element : part) element = first++;
}

// Writes the middle of each row but the first.
KB_KERNEL void fill_middles(kb::index<1> i, kb::view<int, 2> m, kb::view<const int> firsts) {
  count_up(m.slice(1, m.extent(0) - 1).row(i).slice(1, m.extent(1) - 2), firsts[i]);
}

template <class T>
KB_KERNEL void dots(kb::index<1> i, kb::view<const T, 2> m, kb::view<const T> query,
                    kb::view<decltype(T{} * T{})> products) {
  products[i] = kb::dot(m.row(i), query);
}
template void dots<float>(kb::index<1>, kb::view<const float, 2>, kb::view<const float>, kb::view<float>);
template void dots<double>(kb::index<1>, kb::view<const double, 2>, kb::view<const double>, kb::view<double>);
template void dots<std::int8_t>(kb::index<1>, kb::view<const std::int8_t, 2>, kb::view<const std::int8_t>,
                                kb::view<int>);

// On a GPU, a row's neighbours in its warp skip the product or have other lengths.
KB_KERNEL void some_dots(kb::index<1> i, kb::view<const float, 2> m, kb::view<const float> query,
                         kb::view<const int> lengths, kb::view<float> products) {
  if (lengths[i] > 0) products[i] = kb::dot(m.row(i).slice(0, lengths[i]), query.slice(0, lengths[i]));
}

// Each index first writes the row that it multiplies.
KB_KERNEL void dots_of_own_rows(kb::index<1> i, kb::view<int, 2> m, kb::view<int> squares) {
  count_up(m.row(i), static_cast<int>(i % 7));
  squares[i] = kb::dot(m.row(i), m.row(i));
  count_up(m.row(i), 0);
}

inline float squared(float x) { return x * x; }

KB_KERNEL void distances(kb::index<1> i, kb::view<const float, 2> m, kb::view<const float> query,
                         kb::view<float> results) {
  const auto row = m.row(i);
  results[i] = kb::sum_of(row.size(), [&](auto k) { return squared(row[k] - query[k]); });
}

// A term may have an effect, and a short sum leaves the indices as lanes.
KB_KERNEL void triangular(kb::index<1> i, kb::view<int> results) {
  int calls = 0;
  results[i] = kb::sum_of(i, [&](std::int64_t) { return ++calls; });
}
KB_KERNEL void three_terms(kb::index<1> i, kb::view<int> results) {
  results[i] = kb::sum_of(3, [&](std::int64_t k) { return static_cast<int>(k * i); });
}
