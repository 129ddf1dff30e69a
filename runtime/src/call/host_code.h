// Runs the exports that are not index kernels, whose entries launch for themselves.
#pragma once

#include <string>

#include "call/call.h"

namespace kbrt {

// Why no device takes the configuration; empty if it may.
std::string why_impossible(const kb_launch_config& config);
std::int64_t block_count(const kb_launch_config& config);

// All views must lie on the stream's device.
void run_host_code(kb_host_entry entry, const Call& call, const Arguments& arguments, Stream& stream, void* queue,
                   kb_fault* fault);

// The status is also kept for kb_last_status.
kb_status run_hand_written(const kb_library& library, const kb_kernel& kernel, const void* const* arguments) noexcept;

}  // namespace kbrt
