#include <kernelbind/kernel.h>

#include <stdexcept>

KB_KERNEL void scale(kb::index<1> i, kb::view<const int> factors, kb::view<int> values) { values[i] *= factors[i]; }

extern "C" __declspec(dllexport) int halve(int even) {
  if (even % 2 != 0) throw std::invalid_argument("the number is odd");
  return even / 2;
}
