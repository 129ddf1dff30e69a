// A kernel takes no fast path if anything that it depends on may differ between compilers, and only then.
// RUN: rm -rf %t && split-file %s %t
// RUN: %kernelbind explain %t/kernels.cpp | FileCheck %s
//--- for_others.h
constexpr bool kFromHeader = false;
//--- kernels.cpp
#include <kernelbind/kernel.h>

template <bool kAdds>
void store(int& target) {
  if constexpr (kAdds) {
    target += 1;
  } else {
    target = 1;
  }
}
#define KERNEL(name, ...) \
  KB_KERNEL void name(kb::index<1> i, kb::view<int> o) { __VA_ARGS__(o[i]); }

namespace adding {
constexpr bool kPolicy = true;
}
namespace assigning {
constexpr bool kPolicy = false;
}
template <class T>
struct traits {
  static constexpr bool kAdds = false;
};
template <class T>
void put(T& target) {
  target = 1;
}

#ifdef _MSC_VER
constexpr bool kFlag = true;
using handle = int;
using adding::kPolicy;
namespace policy = adding;
template <>
struct traits<int> {
  static constexpr bool kAdds = true;
};
void put(int& target) { target += 1; }
#define EXPORT __declspec(dllexport)
#define ADDS true
#else
constexpr bool kFlag = false;
using handle = const int;
using assigning::kPolicy;
namespace policy = assigning;
#include "for_others.h"
#define EXPORT
#define ADDS false
#endif

constexpr bool kDerived = kFlag || false;
// CHECK-LABEL: constant (
// CHECK: an #if in or around 'kFlag' depends on the compiler or the platform
KERNEL(constant, store<kDerived>)

// CHECK-LABEL: alias (
// CHECK: an #if in or around 'handle'
KERNEL(alias, store<!std::is_const_v<handle>>)

enum mode {
#ifdef _WIN32
  kReserved,
#endif
  kFirst
};
// CHECK-LABEL: enumerator (
// CHECK: an #if in or around 'mode'
KERNEL(enumerator, store<kFirst == 1>)

struct header {
  int size;
#ifdef _WIN32
  int flags;
#endif
};
// CHECK-LABEL: layout (
// CHECK: an #if in or around 'header'
KERNEL(layout, store<sizeof(header) == 8>)

void with_default(int& target, bool adds = ADDS);
void with_default(int& target, bool) { target = 1; }
// CHECK-LABEL: default_argument (
// CHECK: the macro 'ADDS'
KERNEL(default_argument, with_default)

template <bool kAdds = kFlag>
void with_template_default(int& target) {
  store<kAdds>(target);
}
// CHECK-LABEL: template_default (
// CHECK: an #if in or around 'kFlag'
KERNEL(template_default, with_template_default)

template <class T>
constexpr bool kForType = kFlag;
// CHECK-LABEL: variable_template (
// CHECK: an #if in or around 'kFlag'
KERNEL(variable_template, store<kForType<int>>)

// CHECK-LABEL: specialisation (
// CHECK: an #if that may declare another 'traits'
KERNEL(specialisation, store<traits<int>::kAdds>)

// CHECK-LABEL: overload (
// CHECK: an #if that may declare another 'put'
KERNEL(overload, put)

// CHECK-LABEL: using_declaration (
// CHECK: an #if in or around 'kPolicy'
KERNEL(using_declaration, store<kPolicy>)

// CHECK-LABEL: namespace_alias (
// CHECK: an #if in or around 'policy'
KERNEL(namespace_alias, store<policy::kPolicy>)

namespace chosen {
constexpr bool kChosen = false;
}
#ifndef _MSC_VER
using namespace chosen;
#endif
// CHECK-LABEL: using_directive (
// CHECK: the 'using namespace' that brings in 'kChosen'
KERNEL(using_directive, store<kChosen>)

// CHECK-LABEL: included (
// CHECK: an #if in or around 'kFromHeader'
KERNEL(included, store<kFromHeader>)

constexpr bool kIsNew = __GNUC__ > 5;
// CHECK-LABEL: version (
// CHECK: the macro '__GNUC__'
KERNEL(version, store<kIsNew>)

// A macro for linkage, a name in a comment, and a local that is named like an uncertain constant decide nothing.
EXPORT void plain(int& target) {
  constexpr bool kFlag = false;  // Not ADDS.
  store<kFlag>(target);
}
// CHECK-LABEL: certain (
// CHECK-NEXT: o: its shape is the range; element-wise; only downloaded
KERNEL(certain, plain)
