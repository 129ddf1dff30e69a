#include <kernelbind/kernel.h>

KB_KERNEL void describe(kb::index<1> i, kb::view<const float> x, kb::sum<float>& sum, kb::minimum<float>& least,
                        kb::maximum<float>& greatest) {
  sum += x[i];
  least.include(x[i]);
  greatest.include(x[i]);
}

KB_KERNEL void between(kb::index<2> i, kb::texture<float, 2> image, kb::writeonly_texture<float, 2> result) {
  result.set(i, image.sample(i[0] + 0.5f, i[1] + 1.0f));
}

KB_KERNEL void row_sums(kb::index<2> i, kb::view<const int, 2> x, kb::view<int, 2> sums) {
  kb::require(x.shape() == sums.shape());
  sums[i] = x.clamped(i[0], i[1] - 1) + x.clamped(i[0], i[1] + 1);
}
