// The C API's devices and streams.
#include <kernelbind/abi.h>

#include <map>

#include "backends/devices.h"
#include "call/handles.h"
#include "call/placement.h"
#include "queue/submit.h"
#include "queue/task.h"
#include "support/error.h"
#include "support/settings.h"

using namespace kbrt;

namespace {

kb_stream* default_stream_handle(Device& device) {
  static auto& mutex = *new std::mutex;
  static auto& handles = *new std::map<Device*, kb_stream*>;
  Stream& stream = device.default_stream();
  const std::lock_guard lock(mutex);
  kb_stream*& handle = handles[&device];
  if (!handle) handle = stream_handles().add(stream.shared_from_this());
  return handle;
}

}  // namespace

int32_t KB_CALL kb_abi_version() { return KB_ABI_VERSION; }

kb_status KB_CALL kb_set_variable(const char* name, const char* value) {
  return guarded([&] { set_variable(&required(name, "name"), value); });
}

kb_status KB_CALL kb_configure(const char* name, const char* value) {
  return guarded([&] { configure(&required(name, "name"), value); });
}

kb_device* KB_CALL kb_device_at(int32_t position) {
  Device* device = nullptr;
  guarded([&] { device = device_at(position); });
  return device;
}

int32_t KB_CALL kb_device_kind(const kb_device* device) { return device ? device->kind : -1; }

const char* KB_CALL kb_device_name(const kb_device* device) { return device ? device->name.c_str() : ""; }

kb_status KB_CALL kb_device_memory(kb_device* device, int64_t* total_bytes, int64_t* free_bytes) {
  return guarded([&] {
    const MemoryFigures figures = required(device, "device").memory(free_bytes != nullptr);
    if (total_bytes) *total_bytes = figures.total_bytes;
    if (free_bytes) *free_bytes = figures.free_bytes;
  });
}

kb_status KB_CALL kb_device_capability(kb_device* device, int32_t* major, int32_t* minor) {
  return guarded([&] {
    const int capability = required(device, "device").capability();
    required(major, "major") = capability / 10;
    required(minor, "minor") = capability % 10;
  });
}

kb_status KB_CALL kb_usage_at(int32_t position, kb_usage* usage) {
  return guarded([&] {
    if (position < 0 || position >= kMaxDevices) throw Error(KB_ERROR_ARGUMENT, "no device can have that 'position'");
    required(usage, "usage") = usage_of(position);
  });
}

kb_status KB_CALL kb_device_stream(kb_device* device, kb_stream** stream) {
  return guarded([&] { required(stream, "stream") = default_stream_handle(required(device, "device")); });
}

kb_status KB_CALL kb_device_synchronize(kb_device* device) {
  return guarded([&] { synchronize(required(device, "device")); });
}

kb_status KB_CALL kb_stream_create(kb_device* device, kb_stream** stream) {
  return guarded([&] {
    kb_stream*& result = required(stream, "stream");
    result = stream_handles().add(required(device, "device").create_stream());
  });
}

kb_status KB_CALL kb_stream_create_cancellable(kb_device* device, kb_stream** stream) {
  return guarded([&] {
    kb_stream*& result = required(stream, "stream");
    std::shared_ptr<Stream> created = required(device, "device").create_stream();
    created->make_cancellable();
    result = stream_handles().add(std::move(created));
  });
}

kb_status KB_CALL kb_stream_cancel(kb_stream* stream) {
  return guarded([&] { cancel_stream(required(find_stream(stream).get(), "stream")); });
}

kb_status KB_CALL kb_stream_synchronize(kb_stream* stream) {
  return guarded([&] { synchronize(required(find_stream(stream).get(), "stream")); });
}

void KB_CALL kb_stream_release(kb_stream* stream) {
  guarded([&] {
    const std::shared_ptr<Stream> found = stream_handles().find(stream);
    if (found && !found->is_default()) stream_handles().remove(stream);
  });
}

kb_status KB_CALL kb_stream_synchronize_async(kb_stream* stream, kb_callback done, void* context, kb_task** task) {
  return guarded([&] { start_wait_task(required(find_stream(stream).get(), "stream"), {done, context, task}); });
}

kb_status KB_CALL kb_device_synchronize_async(kb_device* device, kb_callback done, void* context, kb_task** task) {
  return guarded([&] { start_wait_task(required(device, "device"), {done, context, task}); });
}

void KB_CALL kb_task_cancel(kb_task* task) {
  guarded([&] { cancel_task(task); });
}
