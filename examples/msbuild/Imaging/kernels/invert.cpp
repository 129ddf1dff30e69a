#include <kernelbind/kernel.h>

#include "pixel.h"

/// Turns an image into its negative.
KB_KERNEL void invert(kb::index<2> i, kb::view<std::uint8_t, 2> image) { image[i] = to_pixel(WHITE - image[i]); }
