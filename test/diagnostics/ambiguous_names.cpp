// A type whose C# name .NET also has gets a note, and keeps the name.
// RUN: %kernelbind generate %s --namespace Acme -o %t 2>&1 | FileCheck %s --implicit-check-not=KB3003
#include <kernelbind/kernel.h>

// CHECK: :[[@LINE+3]]:8: note: 'complex' becomes 'Complex' in C#, which clashes with System.Numerics.Complex
// CHECK-SAME: in a file that imports both System.Numerics and Acme;
// CHECK-SAME: rename it, or write 'using Complex = Acme.Complex;' in that file [KB3003]
struct complex {
  float re, im;
};

// CHECK: :[[@LINE+1]]:12: note: 'file_mode' becomes 'FileMode' {{.*}} System.IO.FileMode {{.*}} [KB3003]
enum class file_mode { text, binary };

// CHECK: :[[@LINE+1]]:8: note: 'launch_config' becomes 'LaunchConfig' {{.*}} KernelBind.LaunchConfig {{.*}} [KB3003]
struct launch_config {
  int steps;
};

// System.Collections.Generic has only List<T>, which C# tells apart.
struct list {
  int length;
};

// No kernel's parameter has this type, so C# never sees it.
struct plane {
  float height;
};

KB_KERNEL void use(kb::index<1> i, kb::view<complex> z, file_mode mode, launch_config config, list items) {
  z[i].re = plane{1}.height + (mode == file_mode::text ? config.steps : items.length);
}
