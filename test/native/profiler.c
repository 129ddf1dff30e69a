// Calls and runs of graphs are NVTX ranges. This file is a tool that takes such ranges, and prints them.
// DEFINE: %{tests} = dotnet %{suite}/release/KernelBind.Tests.dll
// RUN: %{build-suite}
// RUN: %cc -Wall -Wextra -Werror -shared -fPIC %s -o %t.so
// RUN: env NVTX_INJECTION64_PATH=%t.so KERNELBIND_DEVICE=cpu %{tests} CanRunOneGraph 2>&1 >/dev/null | FileCheck %s
// CHECK:      0 KernelGraph
// CHECK-NEXT: 1 add_one_and_peek
// CHECK-NEXT: 2 count_up
// CHECK-NEXT: 0 KernelGraph
//
// A tool that is missing changes nothing.
// RUN: env NVTX_INJECTION64_PATH=%t.none %{tests} GraphTests.AnEmptyGraph
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef void (*any_function)(void);

struct callbacks {
  size_t size;
  int (*get_module)(int module, any_function*** slots, unsigned* count);
};

static _Thread_local int depth;

static int push(const char* name) {
  fprintf(stderr, "%d %s\n", depth, name);
  return depth++;
}

static int pop(void) { return --depth; }

int InitializeInjectionNvtx2(const void* (*get_table)(uint32_t which)) {
  enum { kCallbacks = 1, kCore = 1, kPush = 9, kPop = 11 };
  const struct callbacks* table = get_table(kCallbacks);
  any_function** slots = NULL;
  unsigned count = 0;
  if (table->size < sizeof *table || !table->get_module(kCore, &slots, &count) || count <= kPop) return 0;
  *slots[kPush] = (any_function)push;
  *slots[kPop] = (any_function)pop;
  return 1;
}
