#include <square.g.h>

#include <cstdio>

int main() {
  float values[] = {1, 2, 3, 4};
  if (square_square(values, 4) != KB_OK) {
    std::fprintf(stderr, "%s\n", kb_last_error());
    return 1;
  }
  std::printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}
