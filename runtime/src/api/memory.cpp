// The C API's buffers and textures.
#include <kernelbind/abi.h>

#include "call/handles.h"
#include "call/synced.h"
#include "memory/pinned.h"
#include "queue/submit.h"
#include "support/error.h"

using namespace kbrt;

namespace {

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

// Checks the address of memory that the caller keeps.
char* callers_memory(void* data, std::int64_t bytes) {
  return bytes == 0 ? static_cast<char*>(data) : &required(static_cast<char*>(data), "data");
}

}  // namespace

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
    create_buffer(bytes, buffer, &data,
                  [&] { return required(device, "device").wrap(callers_memory(data, bytes), bytes); });
  });
}

kb_status KB_CALL kb_buffer_create_synced(void* data, int64_t bytes, kb_buffer** buffer) {
  return kb_buffer_create_guarded(data, bytes, 0, buffer);
}

kb_status KB_CALL kb_buffer_create_guarded(void* data, int64_t bytes, int64_t guard, kb_buffer** buffer) {
  return guarded([&] {
    create_buffer(bytes, buffer, &data,
                  [&] { return std::make_shared<Synced>(callers_memory(data, bytes), bytes, guard); });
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
    found->is_released = true;
    if (found->kind == Buffer::Kind::wrapped) wait_without_reporting(found);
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
