// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <kernelbind/kernel.h>

float gain = 2;
const float seeded = static_cast<float>(rand());
extern const float elsewhere;
const float from_seeded = seeded * 2, from_mutable = gain * 2, from_call = fabsf(-2.0f);
constexpr float fine = 3;
const float table[] = {1, 2};

struct lookup {
  // CHECK: globals.cpp:[[@LINE+1]]:{{.*}} error: a kernel can use 'steps' only if it is constexpr; declare it so, with its value [KB2006]
  static const float steps[2];
};
const float lookup::steps[2] = {1, 2};

KB_KERNEL void a(kb::index<1> i, kb::view<float> v) {
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: a kernel cannot use the mutable variable 'gain'; make it constexpr, or pass it as a parameter [KB2006]
  v[i] = gain;
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: the value of 'seeded' is not known at build time; {{.*}} [KB2006]
  v[i] = seeded;
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: the value of 'elsewhere' is not known at build time; {{.*}} [KB2006]
  v[i] = elsewhere;
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: the value of 'from_seeded' is not known at build time; {{.*}} [KB2006]
  v[i] = from_seeded;
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: the value of 'from_mutable' is not known at build time; {{.*}} [KB2006]
  v[i] = from_mutable;
  // CHECK: globals.cpp:[[@LINE+1]]:10: error: the value of 'from_call' is not known at build time; {{.*}} [KB2006]
  v[i] = from_call;
  // CHECK: globals.cpp:[[@LINE+1]]:14: error: a kernel cannot use the mutable variable 'calls'; {{.*}} [KB2006]
  static int calls = 0;
  v[i] = fine + table[i & 1] + ++calls;
  v[i] = gain * lookup::steps[i & 1];
  v[i] = lookup::steps[1 - (i & 1)];
}
