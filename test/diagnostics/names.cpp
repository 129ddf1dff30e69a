// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: names.cpp:[[@LINE+1]]:16: error: 'device' becomes 'Device' in C#, which is the property that gives the library's device; rename it [KB3001]
KB_KERNEL void device(kb::index<1> i, kb::view<int> v) { v[i] = 0; }
// CHECK: names.cpp:[[@LINE+1]]:16: error: 'kernels' becomes 'Kernels' in C#, which is the name of its class; rename it, or the class with --class [KB3001]
KB_KERNEL void kernels(kb::index<1> i, kb::view<int> v) { v[i] = 0; }

KB_KERNEL void square(kb::index<1> i, kb::view<int> v) { v[i] = 0; }
// CHECK: names.cpp:[[@LINE+2]]:16: error: 'square_on' becomes 'names_square_on' in C, as does 'square'; rename one of them [KB3001]
// CHECK: names.cpp:[[@LINE-2]]:16: note: the other is declared here
KB_KERNEL void square_on(kb::index<1> i, kb::view<int> v) { v[i] = 0; }

KB_KERNEL void fill(kb::index<1> i, kb::view<int> v, char x) { v[i] = x; }
// CHECK: names.cpp:[[@LINE+2]]:16: error: C# cannot tell 'fill' from 'fill': both become 'Fill', with the same parameter types; rename one of them [KB3001]
// CHECK: names.cpp:[[@LINE-2]]:16: note: the other is declared here
KB_KERNEL void fill(kb::index<1> i, kb::view<int> v, unsigned char x) { v[i] = x; }

namespace flat { struct point { int x; }; }
// CHECK: names.cpp:[[@LINE+1]]:{{.*}} error: 'deep::point' becomes 'Point' in C#, as does 'flat::point'; {{.*}} [KB3001]
namespace deep { struct point { int z; }; }
// CHECK: names.cpp:[[@LINE+1]]:{{.*}} error: 'Mass' becomes 'Mass' in C#, which is the name of its struct; rename it [KB3001]
struct mass { float Mass; };
// CHECK: names.cpp:[[@LINE+1]]:{{.*}} error: 'FAST' becomes 'Fast' in C#, as does 'fast'; {{.*}} [KB3001]
enum class mode { fast, FAST };
// CHECK: names.cpp:[[@LINE+1]]:{{.*}} error: 'rowCount' becomes 'rowCount' in C#, as does 'row_count'; {{.*}} [KB3001]
KB_KERNEL void many(kb::index<1> i, kb::view<int> v, flat::point, deep::point, mass, mode, int row_count, int rowCount) { v[i] = 0; }

// CHECK: names.cpp:[[@LINE+1]]:16: error: 'carré' cannot be exported on every platform; {{.*}} [KB3002]
KB_KERNEL void carré(kb::index<1> i, kb::view<int> v) { v[i] = 0; }
// CHECK: names.cpp:[[@LINE+1]]:{{.*}} error: 'in$' is not a name in C#; remove its '$' [KB3002]
KB_KERNEL void price(kb::index<1> i, kb::view<int> in$) { in$[i] = 0; }
