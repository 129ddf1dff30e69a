// The GPUs' table of CUDA's runtime API, with its functions for devices, kernels, streams and events.
#include "backends/cuda/host_api.h"

#include <algorithm>

#include "backends/cuda/modules.h"

namespace kbrt::cuda::host {
namespace {

using namespace host_api;

const std::vector<Gpu*>& all_gpus() {
  if (!driver().why_unusable.empty())
    check(driver().start_result == 0 ? cudaErrorInsufficientDriver : driver().start_result);
  require(!gpus().devices.empty(), cudaErrorNoDevice);
  return gpus().devices;
}

Gpu& gpu_at(int ordinal) {
  require(ordinal >= 0 && ordinal < std::ssize(all_gpus()), cudaErrorInvalidDevice);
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
  require(found != all.end(), cudaErrorInvalidDevice);
  return *found;
}

// The driver describes the rare errors that our list lacks. It can even if it did not start.
template <auto Listed, auto Drivers>
const char* describe(Result error) noexcept {
  const char* text = nullptr;
  const auto ask = is_listed(error) ? nullptr : driver().*Drivers;
  return ask && ask(error, &text) == 0 ? text : Listed(error);
}

void count_devices(int* count) {
  require(count);
  *count = 0;
  *count = static_cast<int>(all_gpus().size());
}

void get_device(int* device) {
  require(device);
  const Gpu* gpu = current_gpu();
  *device = gpu ? gpu->ordinal() : 0;
}

void set_device(int device) { gpu_at(device).bind_to_thread(); }

void device_attribute(int* value, int attribute, int device) {
  const int handle = gpu_at(device).handle();
  check(driver().cuDeviceGetAttribute(value, attribute, handle));
}

void describe_device(char* name, int name_bytes, char* uuid, std::size_t* memory_bytes, int device) {
  const int handle = gpu_at(device).handle();
  check(driver().cuDeviceGetName(name, name_bytes, handle));
  check(driver().cuDeviceGetUuid(reinterpret_cast<Uuid*>(uuid), handle));
  check(driver().cuDeviceTotalMem(memory_bytes, handle));
}

void driver_version(int* version) {
  require(version);
  *version = 0;
  if (driver().cuDriverGetVersion) check(driver().cuDriverGetVersion(version));
}

void synchronize_device(Gpu& gpu) { check(gpu.wait_for_context()); }

void launch(Gpu& gpu, const void* kernel, const kb_launch_config* config, void** arguments, void* stream) {
  const auto& [grid, block, shared_bytes] = *config;
  check(driver().cuLaunchKernel(load_function(gpu, kernel), grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                shared_bytes, static_cast<Queue>(stream), arguments, nullptr));
}

void kernel_attribute(Gpu& gpu, int* value, int attribute, const void* kernel) {
  check(driver().cuFuncGetAttribute(value, attribute, load_function(gpu, kernel)));
}

void set_kernel_attribute(Gpu& gpu, const void* kernel, int attribute, int value) {
  check(driver().cuFuncSetAttribute(load_function(gpu, kernel), attribute, value));
}

void resident_blocks(Gpu& gpu, int* blocks, const void* kernel, int threads, std::size_t shared_bytes) {
  check(
      driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, load_function(gpu, kernel), threads, shared_bytes));
}

void best_block(Gpu& gpu, int* blocks, int* threads, const void* kernel, std::size_t shared_bytes, int most_threads) {
  check(driver().cuOccupancyMaxPotentialBlockSize(blocks, threads, load_function(gpu, kernel), nullptr, shared_bytes,
                                                  most_threads));
}

kb_cuda_api make_table() {
  kb_cuda_api table{};
  table.add_source = add_source;
  table.add_symbol = add_symbol;
  table.remove_source = remove_source;
  table.error_name = describe<error_name, &Driver::cuGetErrorName>;
  table.error_text = describe<error_text, &Driver::cuGetErrorString>;
  table.count_devices = with_result<count_devices>;
  table.get_device = with_result<get_device>;
  table.set_device = with_result<set_device>;
  table.device_attribute = with_result<device_attribute>;
  table.describe_device = with_result<describe_device>;
  table.driver_version = with_result<driver_version>;
  table.get_limit = as_driver<&Driver::cuCtxGetLimit>;
  table.set_limit = as_driver<&Driver::cuCtxSetLimit>;
  table.synchronize_device = on_gpu<synchronize_device>;
  table.launch = on_gpu<launch>;
  table.kernel_attribute = on_gpu<kernel_attribute>;
  table.set_kernel_attribute = on_gpu<set_kernel_attribute>;
  table.resident_blocks = on_gpu<resident_blocks>;
  table.best_block = on_gpu<best_block>;
  table.stream_priorities = as_driver<&Driver::cuCtxGetStreamPriorityRange>;
  table.create_stream = as_driver<&Driver::cuStreamCreateWithPriority>;
  table.destroy_stream = as_driver<&Driver::cuStreamDestroy>;
  table.query_stream = as_driver<&Driver::cuStreamQuery>;
  table.synchronize_stream = as_driver<&Driver::cuStreamSynchronize>;
  table.wait_for_event = as_driver<&Driver::cuStreamWaitEvent>;
  table.create_event = as_driver<&Driver::cuEventCreate>;
  table.destroy_event = as_driver<&Driver::cuEventDestroy>;
  table.record_event = as_driver<&Driver::cuEventRecord>;
  table.query_event = as_driver<&Driver::cuEventQuery>;
  table.synchronize_event = as_driver<&Driver::cuEventSynchronize>;
  table.time_between = as_driver<&Driver::cuEventElapsedTime>;
  add_memory_functions(table);
  add_texture_functions(table);
  return table;
}

}  // namespace

const kb_cuda_api& table() {
  static const kb_cuda_api filled = make_table();
  return filled;
}

Gpu& gpu_of_thread() {
  Gpu* gpu = current_gpu();
  if (!gpu) (gpu = &gpu_at(0))->bind_to_thread();
  return *gpu;
}

void offer_to_thread(Gpu& gpu) {
  if (!current_gpu()) gpu.bind_to_thread();
}

}  // namespace kbrt::cuda::host
