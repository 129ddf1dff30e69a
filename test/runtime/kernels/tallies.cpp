// The reducers whose results have several numbers, and bins.
#include <kernelbind/kernel.h>

#include <cstdint>

template <class T>
KB_KERNEL void extremes(kb::index<1> i, kb::view<const T> x, kb::arg_minimum<T>& least, kb::arg_maximum<T>& greatest) {
  least.include(x[i]);
  greatest.include(x[i]);
}
template void extremes<float>(kb::index<1>, kb::view<const float>, kb::arg_minimum<float>&, kb::arg_maximum<float>&);
template void extremes<std::int8_t>(kb::index<1>, kb::view<const std::int8_t>, kb::arg_minimum<std::int8_t>&,
                                    kb::arg_maximum<std::int8_t>&);
template void extremes<std::uint64_t>(kb::index<1>, kb::view<const std::uint64_t>, kb::arg_minimum<std::uint64_t>&,
                                      kb::arg_maximum<std::uint64_t>&);

KB_KERNEL void brightest(kb::index<2> i, kb::view<const int, 2> image, kb::arg_maximum<int>& peak) {
  peak.include(image[i]);
}

KB_KERNEL void lowest_even(kb::index<3> i, kb::view<const int, 3> volume, kb::arg_minimum<int>& least) {
  if (volume(i[0], i[1], i[2]) % 2 == 0) least.include(volume[i]);
}

// Finds the column of a matrix's least element.
KB_KERNEL void least_column(kb::index<1> i, kb::view<const double, 2> m, kb::arg_minimum<double>& least) {
  kb::over(m.extent(0));
  for (std::int64_t column = 0; column < m.extent(1); ++column) least.include(m(i, column), column);
}

// Takes a result that has stayed on the device.
KB_KERNEL void subtract_least(kb::index<1> i, kb::view<float> x, kb::view<const kb::indexed<float>> least) {
  x[i] -= least[0].value;
}

KB_KERNEL void vector_sums(kb::index<1> i, kb::view<const int> x, kb::sum<float3>& reals, kb::sum<int>& count,
                           kb::sum<short4>& wrapped) {
  const int low = x[i] % 1000;
  reals += float3{static_cast<float>(low), 0.25f, static_cast<float>(-low)};
  count += 1;
  wrapped += short4{static_cast<short>(x[i]), 1, -1, static_cast<short>(low)};
}

template <class T>
KB_KERNEL void tally(kb::index<1> i, kb::view<const unsigned> keys, kb::bins<T> totals) {
  totals.add(keys[i] % totals.size(), static_cast<T>(keys[i] >> 29) - 2);
}
template void tally<int>(kb::index<1>, kb::view<const unsigned>, kb::bins<int>);
template void tally<std::int64_t>(kb::index<1>, kb::view<const unsigned>, kb::bins<std::int64_t>);
template void tally<float>(kb::index<1>, kb::view<const unsigned>, kb::bins<float>);
template void tally<double>(kb::index<1>, kb::view<const unsigned>, kb::bins<double>);

// All indices add one value to one bin, which a vector of them must not do only once.
KB_KERNEL void count_indices(kb::index<1> /*i*/, std::int64_t count, kb::bins<std::uint64_t>& totals) {
  kb::over(count);
  totals.add(1, 1);
}

KB_KERNEL void add_rows(kb::index<1> i, kb::view<const int, 2> m, kb::view<const int> groups, kb::bins<float> sums,
                        kb::bins<int> sizes, kb::sum<int>& rows) {
  sums.add(groups[i] * m.extent(1), m.row(i));
  sizes.add(groups[i], 1);
  rows += 1;
}
