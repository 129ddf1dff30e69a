#include <kernelbind/kernel.h>

/// Squares each element in place.
KB_KERNEL void square(kb::index<1> i, kb::view<float> data) { data[i] *= data[i]; }
