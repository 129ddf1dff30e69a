// Built several ways. In one, the C# has another element type than the library, of the same size.
#include <kernelbind/kernel.h>

KB_KERNEL void increment(kb::index<1> i, kb::view<ELEMENT> data) { data[i] += 1; }
