// What a back end implements: a device and its streams.
#pragma once

#include <kernelbind/abi.h>

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "memory/buffer.h"
#include "memory/region.h"
#include "queue/steps.h"
#include "support/usage.h"

namespace kbrt {

struct Call;
struct Kernel;
struct Texture;

// A slot (support/slot.h) for each device, by its position.
using DeviceSlots = std::array<void*, kMaxDevices>;

// A copy between regions of one shape.
struct Copy {
  Region to;
  Region from;
  bool to_host;
  bool from_host;
  bool is_page_locked;  // Whether the side in host memory is.
  Buffers buffers;
  Texture* texture = nullptr;  // Set if one side is a texture. That side's region has only the shape.
  bool to_texture = false;
};

struct Fill {
  Region to;
  std::vector<std::byte> element;
  Buffers buffers;
};

// When a device reached a point in a stream's work.
class Timestamp {
 public:
  virtual ~Timestamp() = default;

  // Waits for both, which are of one device.
  virtual double seconds_since(const Timestamp& earlier) const = 0;
};

// Keeps a cancellable stream from handing its device much more than it is running, as that could not be taken back.
class Throttle {
 public:
  virtual ~Throttle() = default;

  // Whether the device may have another piece of work. `wait` returns when it may.
  virtual bool is_open() = 0;
  virtual void wait() = 0;
  // Call after handing over each piece of work.
  virtual void note_work() = 0;
};

struct MemoryFigures {
  std::int64_t total_bytes;
  std::int64_t free_bytes;
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(Device& device) : device(device) {}
  virtual ~Stream() = default;

  // These hand work to the device, and return when it is done if it involves host memory. The caller holds an Access.
  virtual void run(const Call& call) = 0;
  virtual void copy(const Copy& copy) = 0;
  virtual void fill(const Fill& fill) = 0;

  // Whether the stream finishes such a call before kb_run returns, although it has no host memory.
  virtual bool never_queues(const Call& /*call*/) const { return false; }
  // Whether `run`, or a copy or fill of this size, would take so long that another thread should do it.
  virtual bool would_block(const Call& /*call*/) const { return false; }
  virtual bool would_block(std::int64_t /*bytes*/) const { return false; }

  // Waits for the work that the stream has been handed.
  virtual void synchronize() = 0;
  // Waits for that and for the work on the buffers, without spinning. The caller holds an Access.
  virtual void sleep_until_done(const Buffers& buffers) = 0;
  // Returns zeroed memory.
  virtual std::shared_ptr<Buffer> allocate(std::int64_t bytes) = 0;
  // Takes the time at which the work handed over so far is done.
  virtual std::unique_ptr<Timestamp> stamp() = 0;

  // Runs a host function in a Recording::Rehearsal, so that none of its launches happens.
  virtual void rehearse(const Call& call) = 0;
  // Readies steps that only queue, and which outlive the result. The caller holds an Access to their buffers.
  virtual std::unique_ptr<Replay> prepare(std::span<const Step> steps) = 0;

  // Call before the stream's first use.
  virtual void make_cancellable() { is_cancellable = true; }
  bool is_default() const;

  Device& device;
  bool is_cancellable = false;
  std::atomic<bool> is_cancelled = false;
  std::unique_ptr<Throttle> throttle;  // May be null.

  // Only queue/ uses the fields below, with its lock held.
  Timeline timeline;
  std::shared_ptr<Command> last_host_copy;  // The last command that touches the caller's host memory.
  std::size_t waiting_commands = 0;
  bool has_reported_cancellation = false;
};

}  // namespace kbrt

// A device is never destroyed: other threads and finalizers may use it while the process exits.
struct kb_device {
  kb_device(int kind, int position, std::string name) : kind(kind), position(position), name(std::move(name)) {}
  virtual ~kb_device() = default;

  // Throws if the device lacks the call's code or cannot run its launch. It is asked before a call is queued, so that
  // a refusal reaches the caller however much work is ahead.
  virtual void accept(const kbrt::Call& call) = 0;
  // A device may remember how it ran a call, and queue the next one with the same views without checking those again.
  // `repeat` returns false, having done nothing, if it has no such call. Its arguments are as kb_run got them.
  virtual void remember(const kbrt::Call& /*call*/) {}
  virtual bool repeat(const kb_library& /*library*/, const kbrt::Kernel& /*kernel*/, kb_stream* /*stream*/,
                      const void* const* /*arguments*/) {
    return false;
  }
  virtual kbrt::Stream& default_stream() = 0;
  virtual std::shared_ptr<kbrt::Stream> create_stream() = 0;
  // Returns zeroed host memory of the kind that this device copies fastest.
  virtual std::shared_ptr<kbrt::Buffer> allocate_pinned(std::int64_t bytes) = 0;
  virtual std::shared_ptr<kbrt::Buffer> wrap(char* data, std::int64_t bytes) = 0;
  // The description has passed Texture::check.
  virtual std::shared_ptr<kbrt::Texture> create_texture(const kb_texture_description& description) = 0;
  // Overwrites the start of a __constant__ variable, and returns when that is done. Nothing may be reading it.
  virtual void write(const kb_constant& constant, std::span<const std::byte> bytes) = 0;
  // Waits for the work that any of its streams has been handed.
  virtual void synchronize() = 0;
  // With `wants_free` unset it may leave the free bytes out, and so need not start the device.
  virtual kbrt::MemoryFigures memory(bool wants_free) = 0;
  // CUDA's compute capability, as in sm_90; 0 for the CPU.
  virtual int capability() = 0;

  // Whether its memory is the host's, and its streams finish all work before they return.
  bool is_host() const { return position == 0; }

  int kind;
  int position;  // As for kb_device_at; below kMaxDevices.
  std::string name;
};

inline bool kbrt::Stream::is_default() const { return this == &device.default_stream(); }
