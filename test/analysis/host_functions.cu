// What the tool finds in host functions and the code below them.
// RUN: rm -rf %t && %kernelbind generate %s -o %t
// RUN: cat %t/host_functions.g.cpp %t/host_functions.exports.g.cpp | FileCheck %s
#include <kernelbind/kernel.h>

using out = kb::view<float>;

struct Wide {
  explicit Wide(float* p) : words(reinterpret_cast<float4*>(p)) {}
  float4* words;
};
__global__ void clear(float* p) { Wide(p).words[threadIdx.x] = {}; }
KB_EXPORT void cast_in_initialiser(out widened) { clear<<<1, 1>>>(widened.data()); }

// The copy of the source has these lines too, so they start with what only a table has.
// CHECK: {{^ *}}{ "widened", 1, 4, 16,
