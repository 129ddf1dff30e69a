// What a piece of work uses, which is all that the queue knows about it.
#pragma once

#include <atomic>

#include "queue/device.h"
#include "support/cancellation.h"
#include "support/shared_mutex.h"

namespace kbrt {

// Data on one device that many calls may read at once, and that is overwritten between them: a library's constants.
struct SharedData {
  SharedMutex in_use;
  std::atomic<std::uint64_t> queued_version = 0;  // Of the newest write that has been queued.

  // These belong to the queue, as a Timeline does.
  std::shared_ptr<Command> last_write;
  std::vector<std::shared_ptr<Command>> readers;  // Each stream's last reader since that write.
};

struct Work {
  Stream& stream;
  const Buffers& buffers;
  std::span<SharedData* const> reads = {};
};

// Holds the locks on a piece of work's buffers and shared data, which a thread needs to hand it to its stream.
class Access {
 public:
  explicit Access(const Buffers& buffers) : Access(buffers, {}, nullptr) {}
  // This also lets the stream's cancellation stop the thread.
  explicit Access(const Work& work)
      : Access(work.buffers, work.reads, work.stream.is_cancellable ? &work.stream.is_cancelled : nullptr) {}
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access() {
    --depth_;
    for (const BufferUse& use : buffers_) use->in_use.unlock();
    for (SharedData* data : reads_) data->in_use.unlock_shared();
  }

  // Whether this thread holds one, as it does in a host function. Its work is then part of the outer call: it runs at
  // once, and must not wait for commands, which may be waiting for the outer call's locks.
  static bool is_held() { return depth_ > 0; }
  // Whether this thread holds one Access inside another.
  static bool is_nested() { return depth_ > 1; }

 private:
  Access(const Buffers& buffers, std::span<SharedData* const> reads, const std::atomic<bool>* cancellation)
      : buffers_(buffers), reads_(reads), cancellation_(cancellation) {
    for (SharedData* data : reads_) data->in_use.lock_shared();
    for (const BufferUse& use : buffers_) use->in_use.lock();
    ++depth_;
  }

  static inline thread_local int depth_ = 0;

  const Buffers& buffers_;
  std::span<SharedData* const> reads_;
  CancellationScope cancellation_;
};

}  // namespace kbrt
