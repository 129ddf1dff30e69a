// A __global__ kernel follows the earlier work of its stream even if they share no memory that the runtime knows of.
// RUN: rm -rf %t && mkdir %t
// DEFINE: %{compile} = %cxx -std=c++20 -Wall -Wextra -Werror %includes -I%{root}/runtime/src
// RUN: %{compile} -shared -fPIC %S/../faults/Inputs/fake_driver.cpp -Wl,-soname,libcuda.so.1 -o %t/libcuda.so.1
// RUN: %{compile} %s %t/libcuda.so.1 -L%{build}/lib -lkernelbind_runtime -Wl,-rpath,%t:%{build}/lib -o %t/main
// RUN: env KERNELBIND_DEVICE=cuda LD_LIBRARY_PATH=%t %t/main
#include <kernelbind/abi.h>

#include "../faults/Inputs/fake_driver.h"

namespace {

int calls = 0;  // As a __device__ variable.

// *result = ++calls;
fake::Work count(void** parameters) {
  int* result = *static_cast<int**>(parameters[0]);
  return {result, [=] { *result = ++calls; }};
}

const char* resolve(int32_t variant, void** function) {
  *function = variant == KB_CUDA_PLAIN ? reinterpret_cast<void*>(count) : nullptr;
  return nullptr;
}

void* slots[3];
constexpr kb_cuda_code kCode{resolve, 0, nullptr};
constexpr kb_parameter kResult{"result", 1, 4, 4, KB_VIEW_WRITTEN};
constexpr kb_kernel kCount{"count", 1, 0, 1, &kResult, nullptr, nullptr, &kCode, &slots[0], KB_KIND_BLOCKS, nullptr};
constexpr kb_library kLibrary{KB_ABI_VERSION, 0, 0, "by_hand", &kCount, &slots[1], &slots[2], 0, nullptr};

kb_status launch(const kb_view& result) {
  const kb_launch_config config{{1, 1, 1}, {1, 1, 1}, 0};
  const void* const arguments[] = {&result, &config};
  return kb_run(&kLibrary, &kCount, nullptr, arguments);
}

}  // namespace

int main() {
  int second = 0;
  const kb_view on_host{&second, nullptr, nullptr, 1, {1}, {4}};
  kb_view on_device = on_host;
  const bool ran = kb_library_device(&kLibrary, &on_device.device, nullptr) == KB_OK &&
                   kb_buffer_create(on_device.device, 4, &on_device.buffer, &on_device.data) == KB_OK &&
                   launch(on_device) == KB_OK && launch(on_host) == KB_OK;
  return !ran ? 2 : second == 2 ? 0 : 1;
}
