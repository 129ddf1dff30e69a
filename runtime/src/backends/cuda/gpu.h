// The CUDA back end's devices: the primary context, errors and memory.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backends/cuda/driver.h"
#include "host_api/errors.h"
#include "queue/device.h"
#include "support/shared_mutex.h"

namespace kbrt::cuda {

class GpuStream;
class Staging;

// An event that has been recorded on a queue. When the last pointer goes, the GPU keeps it for reuse.
using RecordedEvent = std::shared_ptr<OpaqueEvent>;

constexpr std::int64_t kWorkspaceBytes = 256 << 10;

using DriverError = host_api::NumberedError;

class Gpu final : public Device {
 public:
  Gpu(int ordinal, int handle, const std::string& product);
  ~Gpu() override;

  // Throws, with the reason, unless this GPU can load the kernel. If it cannot, it is left with no context of ours.
  void probe(const kb_kernel& kernel);

  void accept(const Call& call) override;
  void remember(const Call& call) override;
  bool repeat(const kb_library& library, const Kernel& kernel, kb_stream* stream,
              const void* const* arguments) override;
  Stream& default_stream() override;
  std::shared_ptr<Stream> create_stream() override;
  std::shared_ptr<Buffer> allocate_pinned(std::int64_t bytes) override;
  std::shared_ptr<Buffer> wrap(char* data, std::int64_t bytes) override;
  std::shared_ptr<Texture> create_texture(const kb_texture_description& description) override;
  void write(const kb_constant& constant, std::span<const std::byte> bytes) override;
  void synchronize() override;
  MemoryFigures memory(bool wants_free) override;
  int capability() override { return attribute(kAttributeMajor) * 10 + attribute(kAttributeMinor); }

  // Makes the primary context this thread's own, as cudaSetDevice does.
  void bind_to_thread();
  bool has_context(Context context) const { return started_ && context == context_; }

  // While this exists, the primary context is current in place of the thread's own. The members below need one.
  class Scope {
   public:
    explicit Scope(Gpu& gpu);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    bool pushed_ = false;
  };

  // Throws unless `result` is success. After a sticky error, every failure repeats that first one.
  void check(Result result, const char* doing) {
    if (result != 0) fail(result, doing);
  }

  // Call this in place of cuCtxSynchronize, which fails while any stream is being captured, and spoils the capture.
  // This first waits for another thread's capture to end, and is refused during this thread's own.
  Result wait_for_context();
  // Returns a lock that holds wait_for_context back. A capture keeps it from start to end.
  std::unique_lock<SharedMutex> exclude_context_waits();

  // Memory from the pool, usable in the order of `queue`. A captured queue gets its graph's memory (capture.h).
  char* allocate_on(Queue queue, std::int64_t bytes);
  char* allocate_zeroed(Queue queue, std::int64_t bytes);
  void free_on(Queue queue, char* memory) noexcept;
  bool has_pool(MemoryPool pool) const { return pool == pool_; }
  // Waits for the device, and has the pool give back what nobody uses.
  void trim_pool();
  // Repeats an allocation that finds no memory, once the pool has given back what it can.
  Result try_allocating(const std::function<Result()>& attempt);
  // As try_allocating, but throws.
  void allocate_with(std::int64_t bytes, const std::function<Result()>& attempt);

  // Returns the queue's kWorkspaceBytes of memory for reductions, which use it one at a time. It starts as zeros.
  char* workspace(Queue queue);
  void free_workspace(Queue queue) noexcept;

  // Makes the GPU start on a queue's work, which Windows' display driver (WDDM) may hold back to send in one batch.
  // The host's work would then not overlap it, and the watchdog would time the whole batch.
  void flush(Queue queue) const {
    if (is_under_wddm_) send_batch(queue);
  }

  // Returns an event that completes when the work queued so far has.
  RecordedEvent record_event(Queue queue);
  // Whether the program has ever made a stream of its own.
  bool has_streams() const { return has_streams_.load(std::memory_order_relaxed); }

  // Runs `release` in the context, unless the device is lost and so has nothing to give back. Nobody could be told
  // of a failure, so it gets a second try: `release` must throw only before it has freed anything.
  void clean_up(const std::function<void()>& release) noexcept;

  // CUDA's default stream, which its libraries and its blocking calls use.
  GpuStream& legacy_stream() { return *legacy_stream_; }

  // Debug code finds the one fault record through a global variable, so debug calls run one at a time.
  std::recursive_mutex& debug_mutex() { return debug_mutex_; }
  // Returns that fault record, which is on the device, and zero between calls. The caller holds the debug mutex, and
  // waits for `queue` before it lets go.
  kb_fault* fault_record(Queue queue);

  int handle() const { return handle_; }
  int ordinal() const { return ordinal_; }
  int multiprocessors() const { return multiprocessors_; }
  Staging& staging() { return *staging_; }

 private:
  class PrimaryContext;

  void start();
  int attribute(int which);
  void create_pool();
  static void send_batch(Queue queue);
  [[noreturn]] void fail(Result result, const char* doing);

  int ordinal_;
  int handle_;
  int multiprocessors_ = 0;
  std::atomic<bool> is_under_wddm_ = false;
  std::mutex start_mutex_;
  std::atomic<bool> started_ = false;
  Context context_ = nullptr;
  MemoryPool pool_ = nullptr;  // Null where the device has no pools.
  std::shared_ptr<GpuStream> stream_;
  std::shared_ptr<GpuStream> legacy_stream_;
  std::recursive_mutex debug_mutex_;
  void* fault_record_ = nullptr;
  std::unique_ptr<Staging> staging_;
  std::atomic<bool> has_streams_ = false;
  std::mutex mutex_;  // Guards the workspaces and the spare events.
  std::map<Queue, char*> workspaces_;
  std::vector<Event> spare_events_;
  SharedMutex context_waits_;
  std::mutex turnstile_;  // Held by a capture that waits for context_waits_, so that no new wait gets ahead.
  std::atomic<const DriverError*> lost_ = nullptr;  // The first sticky error.
};

struct Gpus {
  std::vector<Gpu*> devices;
  std::string why_none;
};

// Loads the driver, but creates no context.
const Gpus& gpus();

}  // namespace kbrt::cuda
