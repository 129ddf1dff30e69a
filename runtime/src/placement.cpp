#include "placement.h"

#include <algorithm>

#include "error.h"
#include "handles.h"

namespace kbrt {

std::shared_ptr<Stream> find_stream(kb_stream* handle) {
  if (!handle) return nullptr;
  std::shared_ptr<Stream> stream = stream_handles().find(handle);
  if (!stream) throw Error(KB_ERROR_RELEASED, "the stream has been released");
  return stream;
}

Placement::Placement(kb_stream* stream, std::pmr::memory_resource* memory)
    : stream_(find_stream(stream)), buffers_(memory) {
  if (stream_) device_ = &stream_->device;
}

void Placement::keep(const kb_view& view, const Region& region, const char* name, int argument) {
  if (!view.buffer) return;
  std::shared_ptr<Buffer> buffer = buffer_handles().find(view.buffer);
  if (!buffer) throw Error(KB_ERROR_RELEASED, "the buffer of '" + std::string(name) + "' has been released", argument);
  const bool inside = region.data >= buffer->data && region.span() <= buffer->data + buffer->bytes - region.data;
  if (&buffer->device != view.device || !(inside || region.empty())) {
    throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' lies outside its buffer", argument);
  }
  const auto place = std::ranges::lower_bound(buffers_, buffer);
  if (place == buffers_.end() || *place != buffer) buffers_.insert(place, std::move(buffer));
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
