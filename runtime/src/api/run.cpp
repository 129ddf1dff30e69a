// kb_run, which every export of a kernel library calls.
#include <kernelbind/abi.h>

#include <algorithm>

#include "backends/devices.h"
#include "call/check_call.h"
#include "call/dispatch.h"
#include "call/host_code.h"
#include "call/library.h"
#include "call/library_guard.h"
#include "queue/recording.h"

using namespace kbrt;

namespace {

thread_local kb_status last_status = KB_OK;

// Returns the device of the call's first view, or null.
Device* likely_device(const Kernel& kernel, const void* const* arguments) {
  for (const Parameter& parameter : kernel.parameters) {
    if (!parameter.as<Parameter::View>()) continue;
    const auto* view = static_cast<const kb_view*>(arguments[parameter.position]);
    return view ? view->device : nullptr;
  }
  return nullptr;
}

void call_kernel(const kb_library& library, const Kernel& kernel, kb_stream* stream, const void* const* arguments,
                 std::pmr::memory_resource* memory) {
  if (Device* device = likely_device(kernel, arguments); device && device->repeat(library, kernel, stream, arguments))
    return;
  Placement placement(stream, memory);
  Call call(library, kernel, arguments, memory);
  check_call(call, placement);
  Device& device = placement.device() ? *placement.device() : *device_choice(library).device;
  check_can_run(library, kernel, device);
  dispatch(call, placement, device);
  device.remember(call);
}

void call_hand_written(const kb_library& library, const Kernel& kernel, const void* const* arguments) {
  Device* device = kernel.why_gpu_only || kernel.follows_library_device ? device_choice(library).device : nullptr;
  if (device) check_can_run(library, kernel, *device);
  run_hand_written(enter_hand_written(kernel, device), library, kernel, device, arguments);
}

// Returns the elements of a setter's view, which may be anywhere, as dense bytes.
std::vector<std::byte> read_array(const kb_library& library, const Kernel& setter, kb_stream* stream,
                                  const kb_view& view) {
  const Parameter& parameter = setter.parameters[0];
  const std::span constants(library.constants, library.constant_count);
  const Extents shape =
      to_extents(std::ranges::find(constants, &setter.table, &kb_constant::setter)->extents, parameter.rank);
  const Region region = Region::of(&view, parameter.rank, parameter.size, parameter.name, 0);
  if (parameter.rank == 1 ? region.extents[2] > shape[2] : region.extents != shape) {
    throw Error(KB_ERROR_ARGUMENT,
                std::string(setter.name) + ": '" + parameter.name + "' has shape " +
                    to_string(region.extents, parameter.rank) + ", but the constant has shape " +
                    to_string(shape, parameter.rank),
                0);
  }
  std::vector<std::byte> bytes(static_cast<std::size_t>(region.bytes()));
  kb_view dense = view;
  dense.data = bytes.data();
  dense.device = nullptr;
  dense.buffer = nullptr;
  const Extents strides = Region::dense(nullptr, region.extents, parameter.size).strides;
  std::copy(strides.end() - parameter.rank, strides.end(), dense.strides);
  if (const kb_status status = kb_copy(stream, &dense, &view, parameter.size)) throw Error(status, kb_last_error(), 0);
  return bytes;
}

void call_setter(const kb_library& library, const Kernel& setter, kb_stream* stream, const void* argument) {
  const Parameter& parameter = setter.parameters[0];
  if (Recording::current())
    refuse_to_record(std::string(setter.name) + ": setting a constant", "each run reads the value that it has then");
  if (!argument) throw Error(KB_ERROR_ARGUMENT, std::string(setter.name) + ": '" + parameter.name + "' is null", 0);
  if (parameter.is_value()) {
    constants_of(library).set(setter, std::span(static_cast<const std::byte*>(argument), parameter.size));
  } else {
    constants_of(library).set(setter, read_array(library, setter, stream, *static_cast<const kb_view*>(argument)));
  }
}

}  // namespace

kb_status KB_CALL kb_run(const kb_library* library, const kb_kernel* kernel, kb_stream* stream,
                         const void* const* arguments) {
  const kb_status status = guarded([&] {
    check_abi_version(*library);
    const ActiveCall active(*library, kernel);
    // A queued call takes 4 microseconds, of which malloc would be a visible part.
    std::array<std::byte, 2048> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    std::optional<Kernel> storage;
    const Kernel& decoded = decode(*active.kernel, storage, &memory);
    if (decoded.kind == Kernel::Kind::hand_written) return call_hand_written(*active.library, decoded, arguments);
    if (decoded.kind == Kernel::Kind::setter) return call_setter(*active.library, decoded, stream, arguments[0]);
    call_kernel(*active.library, decoded, stream, arguments, &memory);
  });
  if (kernel->kind == KB_KIND_HAND_WRITTEN) last_status = status;
  return status;
}

const kb_cuda_api* KB_CALL kb_cuda_api_table(int32_t which) { return &host_api_table(which); }

kb_status KB_CALL kb_last_status() { return last_status; }
