// Names that mean something in C#, or that the generated code would like for itself.
#include <cuda_fp16.h>
#include <kernelbind/kernel.h>

namespace awkward {

struct native {
  int value;
};
struct half {
  __half inner;
};
struct system {
  int value;
};
struct kernel_bind {
  int value;
};
struct winapi {
  int value;
};
struct weights_array {
  int value;
};
struct position {
  int value;
};
enum class mode { equals, base, to_string };

struct members {
  int equals, get_type[2], get_hash_code, to_string, finalize, memberwise_clone, reference_equals;
  int to[2];
  int weights[2];
  weights_array more[2];
  int more_array;
  int length[2];
  position elements[2];
};

}  // namespace awkward

// Each argument lands in its own decimal digit, so one that is lost or swapped shows.
KB_KERNEL void keywords(kb::index<1> i, int Default, int base, int in, int stream, int nameof, int var, int global,
                        kb::view<int> out) {
  out[i] = (((((Default * 10 + base) * 10 + in) * 10 + stream) * 10 + nameof) * 10 + var) * 10 + global;
}

KB_KERNEL void locals(kb::index<1> i, int call, int status, int x_pin, int x_view, int library, int native,
                      kb::view<int> x) {
  x[i] = ((((call * 10 + status) * 10 + x_pin) * 10 + x_view) * 10 + library) * 10 + native;
}

KB_KERNEL void types(kb::index<1> i, awkward::native a, awkward::half b, awkward::system c, awkward::kernel_bind d,
                     awkward::winapi e, __half f, kb::view<int> out) {
  const int inner = static_cast<int>(__half2float(b.inner));
  out[i] = ((((a.value * 10 + inner) * 10 + c.value) * 10 + d.value) * 10 + e.value) * 10 +
           static_cast<int>(__half2float(f));
}

KB_KERNEL void fields(kb::index<1> i, awkward::members m, kb::view<int> out) {
  out[i] =
      ((((m.equals * 10 + m.finalize) * 10 + m.to[1]) * 10 + m.weights[1]) * 10 + m.more[1].value) * 10 + m.more_array;
}

KB_KERNEL void mode(kb::index<1> i, kb::view<int> out, awkward::mode which = awkward::mode::base) {
  out[i] = static_cast<int>(which);
}

KB_KERNEL void library(kb::index<1> i, kb::view<int> out) { out[i] = 2; }
KB_KERNEL void check(kb::index<1> i, kb::view<int> out) { out[i] = 3; }
KB_KERNEL void check_layouts(kb::index<1> i, kb::view<int> out) { out[i] = 4; }
KB_KERNEL void equals(kb::index<1> i, kb::view<int> out) { out[i] = 5; }
KB_KERNEL void finalize(kb::index<1> i, kb::view<int> out) { out[i] = 6; }
KB_KERNEL void Main(kb::index<1> i, kb::view<int> out) { out[i] = 7; }
KB_KERNEL void to_string(kb::index<1>) { kb::over(1); }
