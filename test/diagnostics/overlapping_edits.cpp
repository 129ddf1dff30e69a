// Text that would have to be rewritten in two ways is refused, and neither way is dropped.
// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <amp.h>
#include <amp_short_vectors.h>

using namespace concurrency;

// CHECK: overlapping_edits.cpp:[[@LINE+1]]:{{.*}} error: this text would have to be rewritten in two ways at once{{.*}} [KB1013]
#define FRONT(v) v.xy

extern "C" __declspec(dllexport) void swizzles(graphics::float_4* v) { FRONT(v[0]) = FRONT(v[1]); }

extern "C" __declspec(dllexport) void directive_among_captures(int n) {
  array<int, 1> data(n);
  parallel_for_each(data.extent, [&data,
// CHECK: overlapping_edits.cpp:[[@LINE+1]]:{{.*}} error: this text would have to be rewritten
#ifndef NO_COUNT
                                  n
// CHECK: overlapping_edits.cpp:[[@LINE+1]]:{{.*}} error: this text would have to be rewritten
#endif
  ](index<1> i) restrict(amp) { data[i] = n; });
}
