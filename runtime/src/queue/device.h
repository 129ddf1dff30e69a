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

#include "memory/region.h"

namespace kbrt {

struct Backlog;
struct Buffer;
struct Call;
struct Job;
class Stream;
struct Texture;

using Device = kb_device;
using Buffers = std::pmr::vector<std::shared_ptr<Buffer>>;

// A copy between regions of one shape.
struct Copy {
  Region to;
  Region from;
  bool to_host;
  bool from_host;
  bool is_page_locked;  // The host's side is.
  Buffers buffers;
  Texture* texture = nullptr;  // It is one side, whose region has only the shape.
  bool to_texture = false;
};

struct Fill {
  Region to;
  std::vector<std::byte> element;
  Buffers buffers;
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(Device& device) : device(device) {}
  virtual ~Stream() = default;

  // These return when the work is done if it involves host memory. The caller holds the buffers' locks.
  virtual void run(const Call& call) = 0;
  virtual void copy(const Copy& copy) = 0;
  virtual void fill(const Fill& fill) = 0;

  // Whether those would keep their caller for long, though the work could be queued.
  virtual bool would_block(const Call& /*call*/) const { return false; }
  virtual bool would_block(std::int64_t /*bytes*/) const { return false; }

  virtual void synchronize() = 0;
  // The same, but it also waits for the buffers' work, whose locks the caller holds, and it leaves the core free.
  virtual void sleep_until_done(const Buffers& buffers) = 0;
  // The memory is zeroed.
  virtual std::shared_ptr<Buffer> allocate(std::int64_t bytes) = 0;

  Device& device;
  std::shared_ptr<Backlog> backlog;  // See schedule.h.
};

// Destroying it frees the memory, after the work that uses it.
struct Buffer {
  // The last three are host memory to a view, and their device is the CPU.
  enum class Kind { owned, wrapped, host, page_locked, synced };

  Buffer(Device& device, std::int64_t bytes, Kind kind = Kind::owned) : device(device), kind(kind), bytes(bytes) {}
  virtual ~Buffer() = default;

  // Waits for what the device has queued on it. The caller holds the lock.
  virtual void synchronize() {}

  bool is_host_memory() const { return kind >= Kind::host; }

  Device& device;
  Kind kind;
  std::int64_t bytes;
  char* data = nullptr;
  // Held while a call is queued or run, so that calls which share the buffer have one order. A host function's own
  // launches take a texture's again.
  std::recursive_mutex in_use;
  std::shared_ptr<Job> last_job;  // See schedule.h.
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
  // Zeroed host memory that this device copies fastest.
  virtual std::shared_ptr<kbrt::Buffer> allocate_pinned(std::int64_t bytes) = 0;
  virtual std::shared_ptr<kbrt::Buffer> wrap(char* data, std::int64_t bytes) = 0;
  // The description is valid.
  virtual std::shared_ptr<kbrt::Texture> create_texture(const kb_texture_description& description) = 0;
  // Returns when it is done. No work may be running.
  virtual void write(const kb_constant& constant, std::span<const std::byte> bytes) = 0;
  virtual void synchronize() = 0;

  int kind;
  std::string name;
};
