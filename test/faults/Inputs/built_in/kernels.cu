// One export of each kind. cases.cpp plays their GPU code.
#include <kernelbind/kernel.h>

__constant__ int amount;

KB_KERNEL void add_amount(kb::index<1> i, kb::view<int> data) { data[i] += amount; }

__global__ void store(int* out, int value) { *out = value; }

template <int Value>
static __global__ void store_constant(int* out) {
  *out = Value;
}

// The first launch's argument makes the second launch.
KB_EXPORT void store_twice(kb::view<int> out) {
  const auto inner = [&] {
    store_constant<7><<<1, 1>>>(out.data() + 1);
    return 5;
  };
  store<<<1, 1>>>(out.data(), inner());
}

KB_EXPORT void visit(kb::view<int> out) {
  kb::parallel_for(out.shape(), [=] __device__(kb::index<1> i) { out[i] = 1; });
}
