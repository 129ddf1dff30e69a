// A C++ AMP texture of 512 MiB has 2^32 bits. Its pages are never touched, so this needs no such memory.
// RUN: %cxx -std=c++20 %includes %s -o %t -L%{build}/lib -lkernelbind_runtime -Wl,-rpath,%{build}/lib
// RUN: %t
#include <kernelbind/amp/amp_graphics.h>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  namespace graphics = concurrency::graphics;
  graphics::texture<graphics::float_4, 2> large(8192, 4096);
  const concurrency::index<2> last(8191, 4095);
  const concurrency::extent<2> one(1, 1);
  const graphics::float_4 written(1, 2, 3, 4);
  graphics::float_4 read;
  graphics::copy(&written, sizeof written, large, last, one);
  graphics::copy(large, last, one, &read, sizeof read);
  return large.data_length == 512U << 20 && read == written ? 0 : 1;
}
