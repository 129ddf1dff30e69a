// Recent C libraries declare some of CUDA's names. Ours must agree with them, and link where they define none.
//
// RUN: %cxx -std=c++20 %includes -Wall -Wextra -Werror %s -o %t
// RUN: %t
// RUN: %clangxx -std=c++20 %includes -Wall -Wextra -Werror %s -o %t
// RUN: %t

extern "C" {
double rsqrt(double) noexcept;
float rsqrtf(float) noexcept;
double sinpi(double) noexcept;
float sinpif(float) noexcept;
double cospi(double) noexcept;
float cospif(float) noexcept;
}

#include <kernelbind/emulation/vocabulary.h>

#include "Inputs/check.h"

int main() {
  CHECK_EQUAL(rsqrt(4.0) + rsqrtf(4), 1);
  CHECK_EQUAL(sinpi(0.5) + sinpif(0.5), 2);
  CHECK_EQUAL(cospi(1.0) + cospif(1), -2);
  CHECK_EQUAL(__expf(0) + __logf(1), 1);
  return failures != 0;
}
