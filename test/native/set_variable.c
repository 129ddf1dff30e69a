/* kb_set_variable takes the place of the environment until the settings are read, and changes nothing afterwards. */
// RUN: %cc %includes %s -o %t -L%{build}/lib -lkernelbind_runtime -Wl,-rpath,%{build}/lib
// RUN: env KERNELBIND_THREADS=7 KERNELBIND_STAGING_MB=nonsense KERNELBIND_CPU_ISA=baseline %t | FileCheck %s

#include <kernelbind/abi.h>

#include <stdio.h>

static void show(void) {
  kb_device* cpu = kb_device_at(0);
  puts(cpu ? kb_device_name(cpu) : kb_last_error());
}

int main(void) {
  if (kb_set_variable(NULL, "1") != KB_ERROR_ARGUMENT) return 1;
  kb_set_variable("KERNELBIND_STAGING_MB", NULL);
  kb_set_variable("KERNELBIND_THREADS", "many");
  show();  // CHECK: KERNELBIND_THREADS is 'many'
  kb_set_variable("KERNELBIND_THREADS", "3");
  show();  // CHECK-NEXT: cpu (3 threads)
  if (kb_set_variable("KERNELBIND_THREADS", "5") != KB_OK) return 1;
  show();  // CHECK-NEXT: cpu (3 threads)
  return 0;
}
