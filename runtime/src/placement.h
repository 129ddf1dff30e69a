// Where a call runs, and the stream and buffers that it keeps alive meanwhile.
#pragma once

#include <memory>

#include "device.h"

namespace kbrt {

// Null for a null handle. Throws if the stream was released.
std::shared_ptr<Stream> find_stream(kb_stream* handle);

class Placement {
 public:
  explicit Placement(kb_stream* stream, std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Keeps the view's buffer. Throws if it was released, or does not hold the region.
  void keep(const kb_view& view, const Region& region, const char* name, int argument);
  // Throws if the call is already tied to another device.
  void require(Device& device, const char* name, int argument);

  // Null if neither a stream nor a view has named one.
  Device* device() const { return device_; }
  Stream& stream_on(Device& device) const { return stream_ ? *stream_ : device.default_stream(); }
  Buffers take_buffers() { return std::move(buffers_); }

 private:
  std::shared_ptr<Stream> stream_;
  Device* device_ = nullptr;
  const char* chosen_by_ = "stream";
  Buffers buffers_;  // Distinct and sorted, which is the order to lock them in.
};

// Holds each buffer's lock.
class BufferLocks {
 public:
  explicit BufferLocks(const Buffers& buffers) : buffers_(buffers) {
    for (const auto& buffer : buffers_) buffer->in_use.lock();
  }
  BufferLocks(const BufferLocks&) = delete;
  BufferLocks& operator=(const BufferLocks&) = delete;
  ~BufferLocks() {
    for (const auto& buffer : buffers_) buffer->in_use.unlock();
  }

 private:
  const Buffers& buffers_;
};

}  // namespace kbrt
