// Runs the exports that are not index kernels, whose entries launch for themselves.
#pragma once

#include "call/call.h"

namespace kbrt {

// Runs a host function, or a __global__ kernel's entry. All views must lie on the stream's device.
void run_host_code(kb_host_entry entry, const Call& call, const Arguments& arguments, Stream& stream, void* queue,
                   kb_fault* fault);

// As Stream::rehearse. `stream` and `queue` are what the function is given.
void rehearse_host_code(kb_host_entry entry, const Call& call, Stream& stream, void* queue, kb_fault* fault);

// Runs a hand-written export, whose arguments are passed on unchecked. `device` is null unless the export needs a GPU.
void run_hand_written(kb_host_entry entry, const kb_library& library, const Kernel& kernel, Device* device,
                      const void* const* arguments);

}  // namespace kbrt
