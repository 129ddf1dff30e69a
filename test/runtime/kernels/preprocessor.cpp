// The generated files hold this source's headers and macros, and code of their own after them.
#include <kernelbind/kernel.h>

#include "shared.h"

// Again, under another name.
#include "../kernels/shared.h"

#if FROM_COMMAND_LINE == 3
#include <numeric>
#else
#include "no_such_header.h"
#endif

#ifdef __CUDA_ARCH__
#define NAME on_gpu
#define ADDEND 1
#include "define_adder.h"
#else
#define NAME on_cpu
#define ADDEND 2
#include "define_adder.h"
#endif

#define NAME add_ten
#define ADDEND 10
#include "define_adder.h"

#define NAME add_hundred
#define ADDEND 100
#include "define_adder.h"

KB_KERNEL void with_includes(kb::index<1> i, kb::view<int> data) {
  data[i] = add_ten(add_hundred(std::midpoint(data[i], data[i] + 2 * prime(1))));
}

KB_KERNEL void included_back_end(kb::index<1> i, kb::view<int> data) {
#ifdef __CUDA_ARCH__
  data[i] = on_gpu(0);
#else
  data[i] = on_cpu(0);
#endif
}

KB_KERNEL void before_macros(kb::index<1> i, kb::view<int> values, int amount) {
  kb::require(amount > 0);
  values[i] += amount + __LINE__;  // line 47
}

// Inactive code decides nothing. If it did, this would be a CUDA source, whose CPU copy has __CUDA_ARCH__ too.
// NOLINTNEXTLINE(readability-avoid-unconditional-preprocessor-if)
#if 0
__global__ void old_kernel(int* data) {
#endif
#ifdef NEVER_DEFINED
void old_launch(int* data) { old_kernel<<<1, 1>>>(data); }
#endif
#define UNUSED_QUALIFIER __global__

// Named like that kernel and its parameters.
#define amount 1000
#define values 0
#define i 0
#define before_macros 0
