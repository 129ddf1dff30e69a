#include <kernelbind/kernel.h>

/// Counts down from `first`. The old contents are never read, so they are not copied to the device.
KB_KERNEL void fill_descending(kb::index<1> i, kb::view<int> values, int first) {
  values[i] = first - static_cast<int>(i);
}
