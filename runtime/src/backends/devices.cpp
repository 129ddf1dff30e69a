#include "backends/devices.h"

#include <charconv>
#include <optional>
#include <set>

#include "backends/cpu/algorithms/operations.h"
#include "backends/cpu/cpu_device.h"
#include "backends/cpu/host_api.h"
#include "backends/cuda/algorithms/operations.h"
#include "backends/cuda/functions.h"
#include "backends/cuda/host_api.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/slot.h"

namespace kbrt {
namespace {

// Returns the first GPU, or the numbered one, that loads the library. Otherwise null, with the reason.
DeviceChoice find_gpu(const kb_library& library, std::optional<std::size_t> only) {
  if (!library.probe->cuda) return {nullptr, "library '" + std::string(library.name) + "' was built without CUDA"};
  const cuda::Gpus& gpus = cuda::gpus();
  if (gpus.devices.empty()) return {nullptr, gpus.why_none};
  if (only && *only >= gpus.devices.size()) {
    return {nullptr, "the last GPU is cuda:" + std::to_string(gpus.devices.size() - 1)};
  }
  std::string reasons;
  for (std::size_t ordinal = 0; ordinal < gpus.devices.size(); ++ordinal) {
    if (only && *only != ordinal) continue;
    try {
      gpus.devices[ordinal]->probe(*library.probe);
      return {gpus.devices[ordinal], "the first GPU that runs library '" + std::string(library.name) + "'"};
    } catch (const Error& error) {
      reasons += (reasons.empty() ? "" : "; ") + std::string(error.what());
    }
  }
  return {nullptr, reasons};
}

DeviceChoice choose(const kb_library& library) {
  const std::string& forced = settings().device;
  if (forced.empty()) {
    DeviceChoice choice = find_gpu(library, std::nullopt);
    if (!choice.device) choice.device = &cpu::device();
    return choice;
  }

  const std::string reason = "KERNELBIND_DEVICE is '" + forced + "'";
  if (forced == "cpu") return {&cpu::device(), reason};
  std::optional<std::size_t> only;
  if (forced != "cuda") {
    const std::string prefix = "cuda:";
    const char* end = forced.data() + forced.size();
    std::from_chars_result read{nullptr, std::errc::invalid_argument};
    if (forced.starts_with(prefix)) read = std::from_chars(forced.data() + prefix.size(), end, only.emplace());
    if (read.ec != std::errc() || read.ptr != end) {
      throw Error(KB_ERROR_UNAVAILABLE, reason + ", but must be cpu, cuda or cuda:N");
    }
  }
  const DeviceChoice choice = find_gpu(library, only);
  if (!choice.device) throw Error(KB_ERROR_UNAVAILABLE, reason + ", but " + choice.reason);
  return {choice.device, reason};
}

// Calls `use` with each GPU that has loaded the kernel, and with the kernel's position.
template <class Use>
void for_each_loaded(std::span<const kb_kernel* const> kernels, const Use& use) {
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    std::optional<Kernel> storage;
    const Kernel& kernel = decode(*kernels[k], storage, std::pmr::new_delete_resource());
    for (int position = 1; position < kMaxDevices; ++position) {
      if (state_if_any<cuda::Functions>(&kernel.device_slots[position])) use(*cuda::gpus().devices[position - 1], k);
    }
  }
}

}  // namespace

Device& host_device() { return cpu::device(); }

Device* device_at(int position) {
  if (position <= 0) return position == 0 ? &cpu::device() : nullptr;
  const std::vector<cuda::Gpu*>& gpus = cuda::gpus().devices;
  return position <= std::ssize(gpus) ? gpus[position - 1] : nullptr;
}

const DeviceChoice& device_choice(const kb_library& library) {
  return state_in<DeviceChoice>(library.state, [&] { return std::make_unique<DeviceChoice>(choose(library)); });
}

std::vector<Device*> devices_used(const kb_library& library, std::span<const kb_kernel* const> kernels) {
  std::set<Device*> used{&cpu::device()};
  if (const auto* choice = state_if_any<DeviceChoice>(library.state)) used.insert(choice->device);
  // A library that does not list its kernels may have been anywhere.
  if (kernels.empty() && library.probe->cuda) used.insert(cuda::gpus().devices.begin(), cuda::gpus().devices.end());
  for_each_loaded(kernels, [&](cuda::Gpu& gpu, std::size_t /*position*/) { used.insert(&gpu); });
  return {used.begin(), used.end()};
}

void ready_to_replace(const kb_library& old, std::span<const kb_kernel* const> old_kernels, const kb_library& next,
                      std::span<const kb_kernel* const> next_kernels) {
  if (const auto* choice = state_if_any<DeviceChoice>(old.state)) {
    if (!choice->device->is_host() && !next.probe->cuda) {
      throw Error(KB_ERROR_UNAVAILABLE, "library '" + std::string(old.name) + "' is running on " +
                                            choice->device->name + ", but was rebuilt without CUDA");
    }
    state_in<DeviceChoice>(next.state, [&] { return std::make_unique<DeviceChoice>(*choice); });
  }
  for_each_loaded(old_kernels, [&](cuda::Gpu& gpu, std::size_t position) {
    std::optional<Kernel> storage;
    cuda::functions_of(gpu, decode(*next_kernels[position], storage, std::pmr::new_delete_resource()));
  });
}

void check_can_run(const kb_library& library, const Kernel& kernel, const Device& device) {
  if (!kernel.why_gpu_only || !device.is_host()) return;
  const DeviceChoice& choice = device_choice(library);
  throw Error(KB_ERROR_UNAVAILABLE, "'" + std::string(kernel.name) + "' runs only on a GPU (" + kernel.why_gpu_only +
                                        "), but the call is on the CPU" +
                                        (choice.device == &device ? ": " + choice.reason : ""));
}

// Exports that share variables all follow the library's device, or none does. So they come from one back end.
kb_host_entry enter_hand_written(const Kernel& kernel, Device* device) {
  if (!kernel.table.cuda || (device && device->is_host())) return kernel.table.cpu->host;
  if (auto* gpu = dynamic_cast<cuda::Gpu*>(device)) {
    // Loaded by the export's own launch, a source that the driver refuses would give only an error's number.
    if (cuda::library_with_ptx(kernel.table)) cuda::functions_of(*gpu, kernel);
    if (gpu->ordinal() > 0) cuda::host::offer_to_thread(*gpu);  // CUDA's API would take the first GPU.
  }
  return kernel.table.cuda->host;
}

OperationRunner operation_runner() {
  const auto accept = [](Device& device, const Operation& operation) {
    if (!device.is_host()) cuda::algorithms::accept(static_cast<cuda::Gpu&>(device), operation);
  };
  const auto run = [](Stream& stream, const Operation& operation) {
    stream.device.is_host() ? cpu::algorithms::run(operation)
                            : cuda::algorithms::run(static_cast<cuda::GpuStream&>(stream), operation);
  };
  return {cpu::device(), accept, run};
}

const kb_cuda_api& host_api_table(int which) {
  const bool is_on_cpu = which == KB_TABLE_OF_CPU || (which == KB_TABLE_THAT_WORKS && cuda::gpus().devices.empty());
  return is_on_cpu ? cpu::host::table() : cuda::host::table();
}

}  // namespace kbrt
