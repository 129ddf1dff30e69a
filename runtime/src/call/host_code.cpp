#include "call/host_code.h"

#include <cstdio>
#include <optional>

#include "backends/device_choice.h"
#include "call/library_guard.h"
#include "queue/handles.h"
#include "support/error.h"

namespace kbrt {
namespace {

thread_local kb_status last_status = KB_OK;

std::string to_string(const std::uint32_t (&size)[3]) {
  return "(" + std::to_string(size[0]) + ", " + std::to_string(size[1]) + ", " + std::to_string(size[2]) + ")";
}

}  // namespace

std::string why_impossible(const kb_launch_config& config) {
  const auto& block = config.block;
  const auto& grid = config.grid;
  if (block[0] - 1 >= 1024 || block[1] - 1 >= 1024 || block[2] - 1 >= 64 || block[0] * block[1] * block[2] > 1024) {
    return "the block is " + to_string(block) + ", but must have 1 to 1024 threads, and at most 64 along z";
  }
  if (grid[0] > 0x7FFFFFFF || grid[1] > 65535 || grid[2] > 65535) {
    return "the grid is " + to_string(grid) + ", but can be at most (2147483647, 65535, 65535)";
  }
  return {};
}

std::int64_t block_count(const kb_launch_config& config) {
  return std::int64_t{config.grid[0]} * config.grid[1] * config.grid[2];
}

void run_host_code(kb_host_entry entry, const Call& call, const Arguments& arguments, Stream& stream, void* queue,
                   kb_fault* fault) {
  kb_host_call context{call.library, call.kernel, &stream.device, nullptr, queue, fault};
  if (call.kernel->kind == KB_KIND_HOST) context.stream = stream_handles().add(stream.shared_from_this());
  const kb_status status = entry(&context, arguments.pointers());
  if (context.stream) stream_handles().remove(context.stream);
  if (status == KB_OK) return;
  // The function may have written, so the call cannot be repeated.
  const Error failure(status == KB_ERROR_OUT_OF_MEMORY ? KB_ERROR_DEVICE : status, kb_last_error(),
                      kb_last_error_argument());
  stream.synchronize();  // If a kernel's fault is the cause, report that.
  throw Error(failure);
}

kb_status run_hand_written(const kb_library& library, const kb_kernel& kernel, const void* const* arguments) noexcept {
  last_status = guarded([&] {
    check_abi_version(library);
    std::optional<LibraryGuard> guard;
    if (kernel.gpu_only) {
      Device& device = *device_choice(library).device;
      check_can_run(library, kernel, device);
      guard.emplace(library, kernel, device);
    }
    // All of a source's come from one back end, so that they share their variables.
    const bool is_cpus = !kernel.cuda || ((kernel.flags & KB_KERNEL_ON_DEVICE) != 0 &&
                                          device_choice(library).device->kind == KB_DEVICE_CPU);
    const kb_host_call context{&library, &kernel, nullptr, nullptr, nullptr, nullptr};
    throw_if_failed((is_cpus ? kernel.cpu->host : kernel.cuda->host)(&context, arguments));
    if ((kernel.flags & KB_KERNEL_PRINTS) != 0) std::fflush(stdout);
  });
  return last_status;
}

}  // namespace kbrt

kb_status KB_CALL kb_last_status() { return kbrt::last_status; }
