// Which device a library uses when a call does not say.
#pragma once

#include <string>

#include "queue/device.h"

namespace kbrt {

struct DeviceChoice {
  Device* device;
  std::string reason;
};

// Throws if KERNELBIND_DEVICE forces a device that cannot be had.
const DeviceChoice& device_choice(const kb_library& library);

// Throws if a GPU-only export is called on the CPU.
void check_can_run(const kb_library& library, const kb_kernel& kernel, const Device& device);

// Throws unless this runtime can serve the library.
void check_abi_version(const kb_library& library);

}  // namespace kbrt
