// The CUDA back end's devices: the primary context, errors and memory.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cuda/driver.h"
#include "device.h"

namespace kbrt::cuda {

class GpuStream;
class Staging;

class Gpu final : public Device {
 public:
  Gpu(int ordinal, int handle, const std::string& product);
  ~Gpu() override;

  void load(const kb_kernel& kernel) override;
  Stream& default_stream() override;
  std::shared_ptr<Stream> create_stream() override;
  void write(const kb_constant& constant, std::span<const std::byte> bytes) override;
  void synchronize() override;

  // Makes the primary context current, and restores the thread's own. Needed for all that follows.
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

  // Memory from the pool, usable in the order of `queue`.
  char* allocate_on(Queue queue, std::int64_t bytes);
  void free_on(Queue queue, char* memory) noexcept;

  // CUDA's default stream, which its libraries and its blocking calls use.
  GpuStream& legacy_stream() { return *legacy_stream_; }

  // Debug code finds the one record through a global variable, so debug calls take turns.
  std::recursive_mutex& debug_turn() { return debug_turn_; }
  // On the device, and zero between calls. Needs the turn.
  kb_fault* fault_record();

  int ordinal() const { return ordinal_; }
  int multiprocessors() const { return multiprocessors_; }
  Staging& staging() { return *staging_; }

 private:
  void start();
  [[noreturn]] void fail(Result result, const char* doing);

  int ordinal_;
  int handle_;
  int multiprocessors_ = 0;
  std::mutex start_mutex_;
  std::atomic<bool> started_ = false;
  Context context_ = nullptr;
  MemoryPool pool_ = nullptr;  // Null where the device has no pools.
  std::shared_ptr<GpuStream> stream_;
  std::shared_ptr<GpuStream> legacy_stream_;
  std::recursive_mutex debug_turn_;
  void* fault_record_ = nullptr;
  std::unique_ptr<Staging> staging_;
  std::atomic<const std::string*> lost_ = nullptr;
};

struct Gpus {
  std::vector<Gpu*> devices;
  std::string why_none;
};

// Loads the driver, but creates no context.
const Gpus& gpus();

}  // namespace kbrt::cuda
