// A kb::parallel_for that no export reaches builds, also where nothing else in the source is host code.
// RUN: rm -rf %t && %kernelbind build %s --name lib -o %t --cuda required
// RUN: %cc %{root}/test/build/Inputs/print_first.c -L%t -llib -Wl,-rpath-link,%t -o %t/app
// RUN: env LD_LIBRARY_PATH=%t %t/app | FileCheck %s --match-full-lines
// CHECK: 2
#include <kernelbind/kernel.h>

void fill(kb::view<int> x) {
  kb::parallel_for(x.shape(), [=](kb::index<1> i) { x[i] = 1; });
}

KB_KERNEL void run(kb::index<1> i, kb::view<int> x) { x[i] = 2; }
