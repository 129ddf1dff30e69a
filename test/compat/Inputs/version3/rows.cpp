#include <kernelbind/algorithms.h>
#include <kernelbind/kernel.h>

KB_KERNEL void score(kb::index<1> i, kb::view<const float, 2> points, kb::view<const float> query,
                     kb::view<float> scores) {
  scores[i] = kb::dot(points.row(i), query);
}

KB_KERNEL void spend(kb::index<1> i, kb::view<const int> shops, kb::view<const float> prices, kb::bins<float> takings) {
  takings.add(shops[i], prices[i]);
}

KB_KERNEL void survey(kb::index<1> i, kb::view<const float> x, kb::arg_maximum<float>& peak, kb::sum<float2>& moments) {
  peak.include(x[i]);
  moments += make_float2(x[i], x[i] * x[i]);
}

KB_EXPORT float median(kb::view<const float> samples) {
  kb::buffer<float> sorted(samples.size());
  kb::copy(samples, sorted);
  kb::sort(sorted);
  return kb::read(sorted, sorted.size() / 2);
}
