#include "call/library_guard.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "queue/schedule.h"
#include "support/error.h"
#include "support/state.h"

namespace kbrt {
namespace {

struct Value {
  std::vector<std::byte> bytes;
  std::uint64_t version = 0;
};

struct LibraryState {
  std::mutex turn;
  Device* home = nullptr;  // Of the static variables. Under `turn`.

  std::shared_mutex in_use;  // Shared by running calls; whole while constants are written.
  std::mutex mutex;          // For the rest.
  std::uint64_t version = 0;
  std::map<const kb_kernel*, Value> values;  // By setter.
  std::map<Device*, std::uint64_t> written;  // The version that each has.
};

// A host function's own launches run under its guard.
thread_local const kb_library* guarded_library = nullptr;

LibraryState& state_of(const kb_library& library) {
  return state_in<LibraryState>(library.guard, [] { return std::make_unique<LibraryState>(); });
}

std::span<const kb_constant> constants_of(const kb_library& library) {
  return {library.constants, static_cast<std::size_t>(library.constant_count)};
}

std::vector<std::byte> read_array(const kb_constant& constant, kb_stream* stream, const kb_view* view) {
  const kb_parameter& parameter = constant.setter->parameters[0];
  const Region region = Region::of(view, parameter.rank, parameter.size, parameter.name, 0);
  const Extents shape = to_extents(constant.extents, parameter.rank);
  if (parameter.rank == 1 ? region.extents[2] > shape[2] : region.extents != shape) {
    throw Error(KB_ERROR_ARGUMENT,
                std::string(constant.setter->name) + ": '" + parameter.name + "' has shape " +
                    to_string(region.extents, parameter.rank) + ", but the constant has shape " +
                    to_string(shape, parameter.rank),
                0);
  }
  std::vector<std::byte> bytes(static_cast<std::size_t>(region.bytes()));
  kb_view dense = *view;
  dense.data = bytes.data();
  dense.device = nullptr;
  dense.buffer = nullptr;
  const Extents strides = Region::dense(nullptr, region.extents, parameter.size).strides;
  std::copy(strides.end() - parameter.rank, strides.end(), dense.strides);
  if (const kb_status status = kb_copy(stream, &dense, view, parameter.size)) throw Error(status, kb_last_error(), 0);
  return bytes;
}

bool is_stale(LibraryState& state, Device& device) {
  const std::lock_guard lock(state.mutex);
  return state.written[&device] != state.version;
}

void write_constants(const kb_library& library, LibraryState& state, Device& device) {
  const std::lock_guard no_calls(state.in_use);
  synchronize(device);  // Queued calls keep the values that they were made with.
  const std::lock_guard lock(state.mutex);
  std::uint64_t& written = state.written[&device];
  for (const kb_constant& constant : constants_of(library)) {
    const Value& value = state.values[constant.setter];
    if (value.version > written) device.write(constant, value.bytes);
  }
  written = state.version;
}

}  // namespace

void set_constant(const kb_library& library, const kb_kernel& setter, kb_stream* stream, const void* argument) {
  const kb_parameter& parameter = setter.parameters[0];
  if (!argument) throw Error(KB_ERROR_ARGUMENT, std::string(setter.name) + ": '" + parameter.name + "' is null", 0);
  const auto* start = static_cast<const std::byte*>(argument);
  const std::vector<std::byte> bytes =
      parameter.rank == 0 ? std::vector(start, start + parameter.size)
                          : read_array(*std::ranges::find(constants_of(library), &setter, &kb_constant::setter), stream,
                                       static_cast<const kb_view*>(argument));
  if (bytes.empty()) return;
  LibraryState& state = state_of(library);
  const std::lock_guard lock(state.mutex);
  Value& value = state.values[&setter];
  value.bytes.resize(std::max(value.bytes.size(), bytes.size()));
  std::ranges::copy(bytes, value.bytes.begin());
  value.version = ++state.version;
}

void LibraryGuard::enter(const kb_library& library, const kb_kernel& kernel, Device& device) {
  if (guarded_library == &library) return;
  LibraryState& state = state_of(library);
  if ((kernel.flags & KB_KERNEL_SERIAL) != 0) turn_ = std::unique_lock(state.turn);
  if ((kernel.flags & KB_KERNEL_STATEFUL) != 0) {
    if (!state.home) state.home = &device;
    if (state.home != &device) {
      throw Error(KB_ERROR_ARGUMENT, std::string(kernel.name) + ": the library keeps static variables for " +
                                         state.home->name + ", so this call cannot run on " + device.name);
    }
  }
  if (library.constant_count > 0) {
    if (is_stale(state, device)) write_constants(library, state, device);
    constants_ = std::shared_lock(state.in_use);
  }
  outer_ = std::exchange(guarded_library, &library);
  entered_ = true;
}

void LibraryGuard::leave() { guarded_library = outer_; }

}  // namespace kbrt
