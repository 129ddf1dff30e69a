// The one place that knows which back ends there are: it lists their devices, and chooses one for a library.
#pragma once

#include <kernelbind/cuda_abi.h>

#include <string>

#include "algorithms/request.h"
#include "call/kernel.h"

namespace kbrt {

// The CPU.
Device& host_device();
// As kb_device_at.
Device* device_at(int position);

struct DeviceChoice {
  Device* device;
  std::string reason;
};

// Where a library's calls run when they do not say. Throws if KERNELBIND_DEVICE forces a device that cannot be had.
const DeviceChoice& device_choice(const kb_library& library);

// The devices that may have work of a library with these kernels.
std::vector<Device*> devices_used(const kb_library& library, std::span<const kb_kernel* const> kernels);

// Gives a new build of a library the old one's device, and loads each kernel on the GPUs that have its predecessor. So
// a GPU refuses the new code while the old is still running, and no call waits for the driver's compiler.
void ready_to_replace(const kb_library& old, std::span<const kb_kernel* const> old_kernels, const kb_library& next,
                      std::span<const kb_kernel* const> next_kernels);

// Throws if a GPU-only export is called on the CPU.
void check_can_run(const kb_library& library, const Kernel& kernel, const Device& device);

// Readies the thread for a hand-written export, and returns the back end's copy of it. `device` is null if the export
// uses no device.
kb_host_entry enter_hand_written(const Kernel& kernel, Device* device);

// Takes a whole-array operation to its device's back end.
OperationRunner operation_runner();

// As kb_cuda_api_table.
const kb_cuda_api& host_api_table(int which);

}  // namespace kbrt
