#include "call/placement.h"

#include "call/handles.h"
#include "memory/pinned.h"
#include "memory/texture.h"
#include "queue/submit.h"
#include "support/error.h"

namespace kbrt {
namespace {

template <class Handle, class Object>
std::shared_ptr<Object> find_live(Handle* handle, const char* what, const char* name, int argument) {
  std::shared_ptr<Object> found = HandleTable<Handle, Object>::instance().find(handle);
  if (found) return found;
  if (!handle) throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' is null", argument);
  throw Error(KB_ERROR_RELEASED, "the " + std::string(what) + " of '" + name + "' has been released", argument);
}

}  // namespace

std::shared_ptr<Buffer> find_buffer(kb_buffer* handle, const char* name, int argument) {
  return find_live<kb_buffer, Buffer>(handle, "buffer", name, argument);
}

std::shared_ptr<Texture> find_texture(kb_texture* handle, const char* name, int argument) {
  return find_live<kb_texture, Texture>(handle, "texture", name, argument);
}

std::shared_ptr<Stream> find_stream(kb_stream* handle) {
  if (!handle) return nullptr;
  std::shared_ptr<Stream> stream = stream_handles().find(handle);
  if (!stream) throw Error(KB_ERROR_RELEASED, "the stream has been released");
  return stream;
}

Placement::Placement(kb_stream* stream, std::pmr::memory_resource* memory)
    : stream_(find_stream(stream)), buffers_(memory), synced_(memory) {
  if (!stream_) return;
  device_ = &stream_->device;
  throw_if_cancelled(*stream_);
}

Buffer* Placement::keep(const kb_view& view, const Region& region, bool is_written, const char* name, int argument) {
  std::shared_ptr<Buffer> buffer;
  if (view.buffer) {
    buffer = find_buffer(view.buffer, name, argument);
    if (view.device != buffer->device || !(region.lies_in(buffer->data, buffer->bytes) || region.empty())) {
      throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' lies outside its buffer", argument);
    }
  } else if (!view.device) {
    buffer = find_pinned(region);
  }
  Buffer* kept = buffer.get();
  if (kept && kept->kind == Buffer::Kind::synced) {
    synced_.push_back({std::move(buffer)});
  } else if (kept) {
    keep(std::move(buffer), is_written);
  }
  return kept;
}

Texture& Placement::keep(kb_texture* handle, bool is_written, const char* name, int argument) {
  const std::shared_ptr<Texture> texture = find_texture(handle, name, argument);
  require(*texture->storage->device, name, argument);
  keep({texture, texture->storage.get()}, is_written);
  return *texture;
}

void Placement::require(Device& device, const char* name, int argument) {
  if (device_ && device_ != &device) {
    throw Error(
        KB_ERROR_ARGUMENT,
        "'" + std::string(name) + "' is on " + device.name + ", but '" + chosen_by_ + "' is on " + device_->name,
        argument);
  }
  if (!device_) chosen_by_ = name;
  device_ = &device;
}

}  // namespace kbrt
