// Memory that the runtime knows, and by which it orders work.
#pragma once

#include <kernelbind/runtime.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "memory/timeline.h"

namespace kbrt {

using Device = kb_device;

// Destroying a buffer frees its memory, after the work that uses it.
struct Buffer {
  enum class Kind { owned, wrapped, host, page_locked, synced };

  // `device` is null for the kinds that are host memory: host, page_locked and synced.
  Buffer(Device* device, std::int64_t bytes, Kind kind) : device(device), kind(kind), bytes(bytes) {}
  virtual ~Buffer() = default;

  // Waits for the work on the buffer that the device has been handed. The caller holds `in_use`.
  virtual void synchronize() {}

  Device* device;
  Kind kind;
  std::int64_t bytes;
  char* data = nullptr;
  std::atomic<bool> is_released = false;  // Its handle is gone, but work and graphs may still hold it.
  // Held while work is handed to a device, so that calls which share the buffer have one order. It is recursive because
  // a host function's own launches lock its textures again.
  std::recursive_mutex in_use;
  Timeline timeline;
};

struct BufferUse {
  std::shared_ptr<Buffer> buffer;
  bool is_written = false;

  Buffer* operator->() const { return buffer.get(); }
};

// The buffers of one piece of work. They are distinct and sorted by address, which is the order to lock them in.
using Buffers = std::pmr::vector<BufferUse>;

inline void add_use(Buffers& buffers, BufferUse use) {
  const auto place = std::ranges::lower_bound(buffers, use.buffer, {}, &BufferUse::buffer);
  if (place != buffers.end() && place->buffer == use.buffer) {
    place->is_written |= use.is_written;
  } else {
    buffers.insert(place, std::move(use));
  }
}

}  // namespace kbrt
