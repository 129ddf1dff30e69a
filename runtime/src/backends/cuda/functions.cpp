#include "backends/cuda/functions.h"

#include "backends/cuda/modules.h"

namespace kbrt::cuda {
namespace {

constexpr const char* kLoading = "loading a kernel";

LaunchLimits limits_of(Gpu& gpu, Function function) {
  int threads = 0;
  int all_shared = 0;
  int static_shared = 0;
  gpu.check(driver().cuFuncGetAttribute(&threads, kFunctionMostThreads, function), kLoading);
  gpu.check(driver().cuFuncGetAttribute(&static_shared, kFunctionStaticShared, function), kLoading);
  gpu.check(driver().cuDeviceGetAttribute(&all_shared, kAttributeSharedMemory, gpu.handle()), kLoading);
  return {gpu.name.c_str(), static_cast<std::uint32_t>(threads),
          static_cast<std::uint32_t>(all_shared - static_shared)};
}

void load_index_variants(Gpu& gpu, const Kernel& kernel, Functions& functions) {
  std::array<int, 4> resident_threads{};
  for (int kind : {KB_CUDA_PLAIN, KB_CUDA_NARROW, KB_CUDA_PACKED, KB_CUDA_STACKED}) {
    Variant& variant = functions.variants[kind];
    variant.function = find_function(gpu, kernel.table, kind);
    if (!variant.function) continue;
    int blocks = 0;
    gpu.check(driver().cuOccupancyMaxPotentialBlockSize(&blocks, &variant.threads, variant.function, nullptr, 0,
                                                        kb::detail::index_block_threads),
              kLoading);
    resident_threads[kind] = blocks * variant.threads;
  }
  // A large body's rows take so many registers that too few threads are left to hide its loads.
  if (resident_threads[KB_CUDA_STACKED] * 2 < resident_threads[KB_CUDA_NARROW])
    functions.variants[KB_CUDA_STACKED] = {};
  functions.lanes = kernel.table.cuda->lanes;
}

std::unique_ptr<Functions> load(Gpu& gpu, const Kernel& kernel) {
  const Gpu::Scope scope(gpu);
  auto functions = std::make_unique<Functions>();
  if (Repeats::can_repeat(kernel)) functions->repeats = std::make_unique<Repeats>(gpu, kernel);
  if (kernel.kind == Kernel::Kind::index) {
    load_index_variants(gpu, kernel, *functions);
    return functions;
  }
  const Function function = find_function(gpu, kernel.table, KB_CUDA_PLAIN);
  functions->variants[KB_CUDA_PLAIN].function = function;
  if (kernel.kind == Kernel::Kind::global) functions->limits = limits_of(gpu, function);
  return functions;
}

}  // namespace

const void* library_with_ptx(const kb_kernel& kernel) {
  void* library = nullptr;
  return kernel.cuda && !kernel.cuda->resolve(KB_CUDA_LIBRARY, &library) ? library : nullptr;
}

Function find_function(Gpu& gpu, const kb_kernel& kernel, int variant) {
  const auto unavailable = [&](const std::string& why) {
    return Error(KB_ERROR_UNAVAILABLE, gpu.name + " cannot run kernel '" + kernel.name + "': " + why);
  };
  if (!kernel.cuda) throw unavailable("its library was built without CUDA");
  void* function = nullptr;
  if (const char* error = kernel.cuda->resolve(variant, &function)) {
    gpu.check(gpu.wait_for_context(), kLoading);  // If an earlier kernel's fault is the cause, report that.
    throw unavailable(error);
  }
  return function && library_with_ptx(kernel) ? load_function(gpu, function) : static_cast<Function>(function);
}

const Functions& functions_of(Gpu& gpu, const Kernel& kernel) {
  return state_in<Functions>(&kernel.device_slots[gpu.position], [&] { return load(gpu, kernel); });
}

}  // namespace kbrt::cuda
