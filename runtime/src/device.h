// The interface between the runtime's core and its two back ends.
#pragma once

#include <kernelbind/abi.h>

#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "region.h"

namespace kbrt {

struct Call;
class Stream;
struct Buffer;

using Device = kb_device;
using Buffers = std::pmr::vector<std::shared_ptr<Buffer>>;

// A copy between regions of one shape.
struct Copy {
  Region to;
  Region from;
  bool to_host;
  bool from_host;
  Buffers buffers;
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(Device& device) : device(device) {}
  virtual ~Stream() = default;

  // These return when the work is done if it involves host memory. The caller holds the buffers' locks.
  virtual void run(const Call& call) = 0;
  virtual void copy(const Copy& copy) = 0;

  virtual void synchronize() = 0;
  // The memory is zeroed.
  virtual std::shared_ptr<Buffer> allocate(std::int64_t bytes) = 0;

  Device& device;
};

// Destroying it frees the memory, after the work that uses it.
struct Buffer {
  Buffer(Device& device, std::int64_t bytes) : device(device), bytes(bytes) {}
  virtual ~Buffer() = default;

  Device& device;
  std::int64_t bytes;
  char* data = nullptr;
  std::mutex in_use;  // Held while a call is queued or run, so that calls which share the buffer have one order.
};

}  // namespace kbrt

// Never destroyed: other threads and finalizers may use a device while the process exits.
struct kb_device {
  kb_device(int kind, std::string name) : kind(kind), name(std::move(name)) {}
  virtual ~kb_device() = default;

  // Throws KB_ERROR_UNAVAILABLE, with the reason, unless this device can run the kernel.
  virtual void load(const kb_kernel& kernel) = 0;
  virtual kbrt::Stream& default_stream() = 0;
  virtual std::shared_ptr<kbrt::Stream> create_stream() = 0;
  // Returns when it is done. No work may be running.
  virtual void write(const kb_constant& constant, std::span<const std::byte> bytes) = 0;
  virtual void synchronize() = 0;

  int kind;
  std::string name;
};
