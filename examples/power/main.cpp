// The same kernel, called from C++.
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include "power.g.h"

int main() {
  std::vector<int32_t> bases(80'000);
  std::iota(bases.begin(), bases.end(), 0);
  std::vector<int64_t> cubes(bases.size());

  if (power_raise_to(bases.data(), std::ssize(bases), 3, cubes.data(), std::ssize(cubes)) != KB_OK) {
    std::cerr << kb_last_error() << '\n';
    return 1;
  }

  for (int k = 0; k < 5; ++k) std::cout << cubes[k] << ' ';
  std::cout << "... " << cubes.back() << '\n';
}
