// Calls the kernel `run` of the library `lib` on one zero, and prints what it leaves.
#include <stdint.h>
#include <stdio.h>

int lib_run(int32_t* x, int64_t count);

int main(void) {
  int32_t x = 0;
  if (lib_run(&x, 1)) return 1;
  printf("%d\n", x);
  return 0;
}
