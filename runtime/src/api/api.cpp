// The C API, apart from kb_run, copies and the last error.
#include <kernelbind/abi.h>

#include <map>

#include "backends/cpu/cpu_device.h"
#include "backends/cuda/gpu.h"
#include "backends/device_choice.h"
#include "call/synced.h"
#include "memory/pinned.h"
#include "memory/texture.h"
#include "queue/handles.h"
#include "queue/schedule.h"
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

template <class Make>
void create_buffer(std::int64_t bytes, kb_buffer** buffer, void** data, Make make) {
  kb_buffer*& handle = required(buffer, "buffer");
  void*& address = required(data, "data");
  if (bytes < 0) throw Error(KB_ERROR_ARGUMENT, "'bytes' is negative");
  std::shared_ptr<Buffer> created = make();
  address = created->data;
  handle = buffer_handles().add(std::move(created));
}

void allocate(Stream& stream, std::int64_t bytes, kb_buffer** buffer, void** data) {
  create_buffer(bytes, buffer, data, [&] { return stream.allocate(bytes); });
}

// Memory that the caller keeps.
char* callers(void* data, std::int64_t bytes) {
  return bytes == 0 ? static_cast<char*>(data) : &required(static_cast<char*>(data), "data");
}

}  // namespace

int32_t KB_CALL kb_abi_version() { return KB_ABI_VERSION; }

kb_status KB_CALL kb_set_variable(const char* name, const char* value) {
  return guarded([&] { set_variable(&required(name, "name"), value); });
}

kb_device* KB_CALL kb_device_at(int32_t position) {
  Device* device = nullptr;
  guarded([&] {
    if (position == 0) device = &cpu::device();
    if (position > 0 && static_cast<std::size_t>(position) <= cuda::gpus().devices.size()) {
      device = cuda::gpus().devices[position - 1];
    }
  });
  return device;
}

int32_t KB_CALL kb_device_kind(const kb_device* device) { return device ? device->kind : -1; }

const char* KB_CALL kb_device_name(const kb_device* device) { return device ? device->name.c_str() : ""; }

kb_status KB_CALL kb_device_stream(kb_device* device, kb_stream** stream) {
  return guarded([&] { required(stream, "stream") = default_stream_handle(required(device, "device")); });
}

kb_status KB_CALL kb_device_synchronize(kb_device* device) {
  return guarded([&] { synchronize(required(device, "device")); });
}

kb_status KB_CALL kb_library_device(const kb_library* library, kb_device** device, const char** reason) {
  return guarded([&] {
    check_abi_version(required(library, "library"));
    const DeviceChoice& choice = device_choice(*library);
    required(device, "device") = choice.device;
    if (reason) *reason = choice.reason.c_str();
  });
}

kb_status KB_CALL kb_library_verify(const kb_library* library, uint64_t checksum) {
  return guarded([&] {
    check_abi_version(required(library, "library"));
    if (library->checksum == checksum) return;
    throw Error(KB_ERROR_VERSION, "the native library '" + std::string(library->name) +
                                      "' is stale: its kernels differ from those that the calling code was generated "
                                      "for; rebuild both");
  });
}

kb_status KB_CALL kb_stream_create(kb_device* device, kb_stream** stream) {
  return guarded([&] {
    kb_stream*& result = required(stream, "stream");
    result = stream_handles().add(required(device, "device").create_stream());
  });
}

kb_status KB_CALL kb_stream_synchronize(kb_stream* stream) {
  return guarded([&] {
    const std::shared_ptr<Stream> found = find_stream(stream);
    const Buffers none;
    const Turn turn(required(found.get(), "stream"), none);
    found->synchronize();
  });
}

void KB_CALL kb_stream_release(kb_stream* stream) {
  guarded([&] {
    const std::shared_ptr<Stream> found = stream_handles().find(stream);
    if (found && found.get() != &found->device.default_stream()) stream_handles().remove(stream);
  });
}

kb_status KB_CALL kb_buffer_create(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data) {
  return guarded([&] { allocate(required(device, "device").default_stream(), bytes, buffer, data); });
}

kb_status KB_CALL kb_stream_allocate(kb_stream* stream, int64_t bytes, kb_buffer** buffer, void** data) {
  return guarded([&] { allocate(required(find_stream(stream).get(), "stream"), bytes, buffer, data); });
}

kb_status KB_CALL kb_buffer_create_pinned(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data) {
  return guarded([&] {
    create_buffer(bytes, buffer, data, [&] {
      std::shared_ptr<Buffer> created = required(device, "device").allocate_pinned(bytes);
      add_pinned(created);
      return created;
    });
  });
}

kb_status KB_CALL kb_buffer_wrap(kb_device* device, void* data, int64_t bytes, kb_buffer** buffer) {
  return guarded([&] {
    create_buffer(bytes, buffer, &data, [&] { return required(device, "device").wrap(callers(data, bytes), bytes); });
  });
}

kb_status KB_CALL kb_buffer_create_synced(void* data, int64_t bytes, kb_buffer** buffer) {
  return kb_buffer_create_guarded(data, bytes, 0, buffer);
}

kb_status KB_CALL kb_buffer_create_guarded(void* data, int64_t bytes, int64_t guard, kb_buffer** buffer) {
  return guarded([&] {
    create_buffer(bytes, buffer, &data, [&] { return std::make_shared<Synced>(callers(data, bytes), bytes, guard); });
  });
}

kb_status KB_CALL kb_buffer_access(kb_buffer* synced, int32_t access) {
  return guarded([&] {
    const std::shared_ptr<Buffer> found = find_buffer(synced, "synced");
    if (!Synced::from(found.get())) throw Error(KB_ERROR_ARGUMENT, "'synced' is another kind of buffer");
    Synced::from(found.get())->access(access);
  });
}

kb_status KB_CALL kb_buffer_synchronize(kb_buffer* buffer) {
  return guarded([&] {
    const std::shared_ptr<Buffer> found = find_buffer(buffer, "buffer");
    Synced* synced = Synced::from(found.get());
    synced ? synced->wait() : synchronize(found);
  });
}

void KB_CALL kb_buffer_release(kb_buffer* buffer) {
  guarded([&] {
    const std::shared_ptr<Buffer> found = buffer_handles().remove(buffer);
    if (!found) return;
    if (found->kind == Buffer::Kind::wrapped) outlast(found);
    if (found->kind == Buffer::Kind::host || found->kind == Buffer::Kind::page_locked) remove_pinned(*found);
  });
}

kb_status KB_CALL kb_texture_create(kb_device* device, const kb_texture_description* description,
                                    kb_texture** texture) {
  return guarded([&] {
    kb_texture*& handle = required(texture, "texture");
    Texture::check(required(description, "description"));
    const std::shared_ptr<Texture> created = required(device, "device").create_texture(*description);
    handle = texture_handles().add(created);
    for (kb_texture_operand& operand : created->operands) operand.handle = handle;
  });
}

kb_status KB_CALL kb_texture_synchronize(kb_texture* texture) {
  return guarded([&] { synchronize(find_texture(texture, "texture")->storage); });
}

void KB_CALL kb_texture_release(kb_texture* texture) {
  guarded([&] { texture_handles().remove(texture); });
}

kb_status KB_CALL kb_stream_synchronize_async(kb_stream* stream, kb_callback done, void* context, kb_task** task) {
  return guarded([&] { add_task(required(find_stream(stream).get(), "stream"), {}, nullptr, {done, context, task}); });
}

kb_status KB_CALL kb_device_synchronize_async(kb_device* device, kb_callback done, void* context, kb_task** task) {
  return guarded([&] { add_task(required(device, "device"), {done, context, task}); });
}

void KB_CALL kb_task_cancel(kb_task* task) {
  guarded([&] { cancel_task(task); });
}
