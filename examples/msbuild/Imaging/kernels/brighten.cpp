#include <kernelbind/kernel.h>

#include "pixel.h"

/// Adds an amount to each pixel, stopping at black and white.
KB_KERNEL void brighten(kb::index<2> i, kb::view<std::uint8_t, 2> image, int amount) {
  image[i] = to_pixel(image[i] + amount);
}
