// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// Each level doubles the fields, so only a check that does not walk them all is quick.
// CHECK: limits.cpp:[[@LINE+1]]:{{.*}} error: structs are nested more than 16 deep here; flatten them [KB1004]
template <int N> struct nest { union { nest<N - 1> left, right; }; };
template <> struct nest<0> { char leaf; };
// CHECK: limits.cpp:[[@LINE+1]]:8: error: 'huge' has 4000000000 bytes, and the limit is 65535; pass its arrays as views [KB1004]
struct huge { float values[1000000000]; };
// CHECK: limits.cpp:[[@LINE+1]]:{{.*}} error: an array must have 1 to 4 dimensions, none of them empty [KB1004]
struct deep { char cells[1][1][1][1][1]; };
// CHECK: limits.cpp:[[@LINE+1]]:22: error: 'page' is aligned to 4096 bytes, and the limit is 64 [KB1004]
struct alignas(4096) page { char first; };
struct table { float values[600]; };

KB_KERNEL void a(kb::index<1> i, kb::view<int> v, kb::view<nest<20>>, kb::view<huge>, deep, kb::view<page>) { v[i] = 0; }
// CHECK: limits.cpp:[[@LINE+1]]:16: error: the parameters take 4816 bytes, and the limit is 4000; pass large values as views [KB1004]
KB_KERNEL void b(kb::index<1> i, kb::view<int> v, table, table) { v[i] = 0; }

#define EIGHT int, int, int, int, int, int, int, int
// CHECK: limits.cpp:[[@LINE+1]]:16: error: a kernel can have 64 parameters after its index; group values in a struct [KB1004]
KB_KERNEL void c(kb::index<1> i, kb::view<int> v, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT) { v[i] = 0; }
