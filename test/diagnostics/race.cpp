// RUN: %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <kernelbind/kernel.h>

// CHECK: race.cpp:[[@LINE+1]]:{{.*}} warning: several indices may update this element of 'bins' at once, {{.*}} [KB2009]
void count(kb::view<int> bins, int bin) { ++bins[bin]; }

KB_KERNEL void shared(kb::index<1> i, kb::view<const int> data, kb::view<int> bins, kb::view<int> total) {
  count(bins, data[i]);
  // CHECK: race.cpp:[[@LINE+1]]:3: warning: several indices may update this element of 'total' at once, and lose each other's updates; use atomicAdd
  total[0] += data[i];
  // CHECK: race.cpp:[[@LINE+1]]:3: warning: {{.*}} 'bins'
  bins[i / 2] += 1;
}

KB_KERNEL void rows(kb::index<2> i, kb::view<const int, 2> data, kb::view<int> sums) {
  // CHECK: race.cpp:[[@LINE+1]]:3: warning: {{.*}} 'sums'
  sums[i[0]] += data[i];
}

KB_KERNEL void safe(kb::index<1> i, kb::view<int> own, kb::view<int> wide, kb::view<int, 2> table, kb::view<int> total) {
  own[i] += 1;
  wide[2 * i + 1] += 1;
  for (int k = 0; k < table.extent(1); ++k) table(i, k) += 1;
  atomicAdd(&total[0], 1);
  if (i == 0) total[1] += 1;
}
