// kb_cuda_api: CUDA's host API over the driver, for libraries that link no cudart.
#include <kernelbind/cuda_abi.h>

#include <algorithm>

#include "backends/cuda/host_errors.h"
#include "backends/cuda/host_memory_calls.h"
#include "backends/cuda/modules.h"
#include "call/launch_check.h"

namespace kbrt::cuda::host {
namespace {

template <class Body>
Result result_of(Body body) noexcept {
  try {
    return body();
  } catch (const DriverError& error) {
    return error.result;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (...) {
    return cudaErrorUnknown;
  }
}

void check(Result result) {
  if (result != 0) throw DriverError(KB_ERROR_DEVICE, error_text(result), result);
}

const std::vector<Gpu*>& all_gpus() {
  if (!driver().why_unusable.empty())
    check(driver().start_result == 0 ? cudaErrorInsufficientDriver : driver().start_result);
  if (gpus().devices.empty()) check(cudaErrorNoDevice);
  return gpus().devices;
}

Gpu& gpu_at(int ordinal) {
  if (ordinal < 0 || ordinal >= std::ssize(all_gpus())) check(cudaErrorInvalidDevice);
  return *all_gpus()[ordinal];
}

// Returns the GPU of the thread's context, or null if the thread has none.
Gpu* current_gpu() {
  const std::vector<Gpu*>& all = all_gpus();
  Context context = nullptr;
  check(driver().cuCtxGetCurrent(&context));
  if (!context) return nullptr;
  for (Gpu* gpu : all) {
    if (gpu->has_context(context)) return gpu;
  }
  int handle = 0;
  check(driver().cuCtxGetDevice(&handle));
  const auto found = std::ranges::find(all, handle, &Gpu::handle);
  if (found == all.end()) check(cudaErrorInvalidDevice);
  return *found;
}

// As with cudart, a thread with no context gets the first GPU's, and keeps it.
template <class Body>
Result in_context(Body body) noexcept {
  return result_of([&] {
    Gpu* gpu = current_gpu();
    if (!gpu) (gpu = &gpu_at(0))->bind_to_thread();
    const Gpu::Scope scope(*gpu);
    return body(*gpu);
  });
}

// A row that calls a function which takes the current GPU first.
template <auto Function, class... Arguments>
Result on_gpu(Arguments... arguments) noexcept {
  return in_context([&](Gpu& gpu) { return Function(gpu, arguments...); });
}

template <class... Parameters, class... Arguments>
Result call_with_handles(Result(KB_CALL* function)(Parameters...), Arguments... arguments) {
  return function(reinterpret_cast<Parameters>(arguments)...);
}

// A row that is one of the driver's functions, but for the types of the handles.
template <auto Member, class... Arguments>
Result as_driver(Arguments... arguments) noexcept {
  return in_context([&](Gpu& /*gpu*/) { return call_with_handles(driver().*Member, arguments...); });
}

Result count_devices(int* count) noexcept {
  if (!count) return cudaErrorInvalidValue;
  *count = 0;
  return result_of([&] {
    *count = static_cast<int>(all_gpus().size());
    return cudaSuccess;
  });
}

Result get_device(int* device) noexcept {
  if (!device) return cudaErrorInvalidValue;
  return result_of([&] {
    const Gpu* gpu = current_gpu();
    *device = gpu ? gpu->ordinal() : 0;
    return cudaSuccess;
  });
}

Result set_device(int device) noexcept {
  return result_of([&] {
    gpu_at(device).bind_to_thread();
    return cudaSuccess;
  });
}

Result device_attribute(int* value, int attribute, int device) noexcept {
  return result_of([&] {
    const int handle = gpu_at(device).handle();
    return driver().cuDeviceGetAttribute(value, attribute, handle);
  });
}

Result describe_device(char* name, int name_bytes, std::size_t* memory_bytes, int device) noexcept {
  return result_of([&] {
    const int handle = gpu_at(device).handle();
    check(driver().cuDeviceGetName(name, name_bytes, handle));
    return driver().cuDeviceTotalMem(memory_bytes, handle);
  });
}

Result launch(Gpu& gpu, const void* kernel, const kb_launch_config* config, void** arguments, void* stream) {
  const auto& [grid, block, shared_bytes] = *config;
  const Result result =
      driver().cuLaunchKernel(load_function(gpu, kernel), grid[0], grid[1], grid[2], block[0], block[1], block[2],
                              shared_bytes, static_cast<Queue>(stream), arguments, nullptr);
  if (result != kInvalidValue) return result;
  // The driver has one error for a shape that no GPU takes and for too much shared memory. cudart tells them apart.
  kb_launch_config shape = *config;
  shape.shared_bytes = 0;
  kb::detail::refusal why;
  const bool is_bad_shape = std::ranges::min(grid) == 0 || kb::detail::refuses({}, shape, why);
  return is_bad_shape ? cudaErrorInvalidConfiguration : result;
}

Result kernel_attribute(Gpu& gpu, int* value, int attribute, const void* kernel) {
  return driver().cuFuncGetAttribute(value, attribute, load_function(gpu, kernel));
}

Result set_kernel_attribute(Gpu& gpu, const void* kernel, int attribute, int value) {
  return driver().cuFuncSetAttribute(load_function(gpu, kernel), attribute, value);
}

Result resident_blocks(Gpu& gpu, int* blocks, const void* kernel, int threads, std::size_t shared_bytes) {
  return driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, load_function(gpu, kernel), threads,
                                                              shared_bytes);
}

constexpr kb_cuda_api kTable{
    .add_source = add_source,
    .add_symbol = add_symbol,
    .remove_source = remove_source,
    .error_name = error_name,
    .error_text = error_text,
    .count_devices = count_devices,
    .get_device = get_device,
    .set_device = set_device,
    .device_attribute = device_attribute,
    .describe_device = describe_device,
    .synchronize_device = as_driver<&Driver::cuCtxSynchronize>,
    .launch = on_gpu<launch>,
    .kernel_attribute = on_gpu<kernel_attribute>,
    .set_kernel_attribute = on_gpu<set_kernel_attribute>,
    .resident_blocks = on_gpu<resident_blocks>,
    .find_variable = on_gpu<find_variable>,
    .write_variable = on_gpu<write_variable>,
    .read_variable = on_gpu<read_variable>,
    .allocate = on_gpu<allocate>,
    .allocate_rows = on_gpu<allocate_rows>,
    .allocate_managed = as_driver<&Driver::cuMemAllocManaged>,
    .release = on_gpu<release>,
    .allocate_pinned = on_gpu<allocate_pinned>,
    .release_pinned = on_gpu<release_pinned>,
    .measure_memory = as_driver<&Driver::cuMemGetInfo>,
    .copy = on_gpu<copy>,
    .copy_rows = on_gpu<copy_rows>,
    .fill = on_gpu<fill>,
    .create_stream = as_driver<&Driver::cuStreamCreate>,
    .destroy_stream = as_driver<&Driver::cuStreamDestroy>,
    .query_stream = as_driver<&Driver::cuStreamQuery>,
    .synchronize_stream = as_driver<&Driver::cuStreamSynchronize>,
    .wait_for_event = as_driver<&Driver::cuStreamWaitEvent>,
    .create_event = as_driver<&Driver::cuEventCreate>,
    .destroy_event = as_driver<&Driver::cuEventDestroy>,
    .record_event = as_driver<&Driver::cuEventRecord>,
    .query_event = as_driver<&Driver::cuEventQuery>,
    .synchronize_event = as_driver<&Driver::cuEventSynchronize>,
    .time_between = as_driver<&Driver::cuEventElapsedTime>,
};

}  // namespace
}  // namespace kbrt::cuda::host

const kb_cuda_api* KB_CALL kb_cuda_api_table() { return &kbrt::cuda::host::kTable; }
