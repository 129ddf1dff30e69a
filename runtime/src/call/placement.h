// Where a call runs, and the stream and buffers that it keeps alive meanwhile.
#pragma once

#include <memory>

#include "memory/texture.h"
#include "queue/device.h"

namespace kbrt {

// Returns null for a null handle. Throws if the stream was released.
std::shared_ptr<Stream> find_stream(kb_stream* handle);
// These throw for a null handle too.
std::shared_ptr<Buffer> find_buffer(kb_buffer* handle, const char* name, int argument = -1);
std::shared_ptr<Texture> find_texture(kb_texture* handle, const char* name, int argument = -1);

class Placement {
 public:
  // Throws if the stream has been released or cancelled.
  explicit Placement(kb_stream* stream, std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Keeps and returns the view's buffer, if it has one. Throws if that was released, or does not hold the region.
  Buffer* keep(const kb_view& view, const Region& region, bool is_written, const char* name, int argument);
  // Keeps and returns a texture, and ties the call to its device.
  Texture& keep(kb_texture* handle, bool is_written, const char* name, int argument);
  void keep(std::shared_ptr<Buffer> buffer, bool is_written) { add_use(buffers_, {std::move(buffer), is_written}); }
  // Throws if the call is already tied to another device.
  void require(Device& device, const char* name, int argument);

  // Null if neither a stream nor a view has named one.
  Device* device() const { return device_; }
  Stream& stream_on(Device& device) const { return stream_ ? *stream_ : device.default_stream(); }
  bool names_stream() const { return stream_ != nullptr; }
  Buffers take_buffers() { return std::move(buffers_); }

 private:
  std::shared_ptr<Stream> stream_;
  Device* device_ = nullptr;
  const char* chosen_by_ = "stream";
  Buffers buffers_;
  Buffers synced_;  // Synced arrays. They are only kept alive, as work is ordered by their sides.
};

}  // namespace kbrt
