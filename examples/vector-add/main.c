/* The same kernel, called from C99. */
#include <stdio.h>

#include "vector_add.g.h"

int main(void) {
  const int32_t a[] = {1, 2, 3, 4, 5};
  const int32_t b[] = {10, 20, 30, 40, 50};
  int32_t sum[5];

  if (vector_add_add(a, 5, b, 5, sum, 5) != KB_OK) {
    fprintf(stderr, "%s\n", kb_last_error());
    return 1;
  }

  printf("a + b =");
  for (int k = 0; k < 5; ++k) printf(" %d", (int)sum[k]);
  printf("\n");
  return 0;
}
