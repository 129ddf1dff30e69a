// The order of the work that no device's own queue can hold: the CPU's, and tasks.
//
// Such work is a job in its stream's backlog, which a thread works off. A job waits for the earlier ones that share its
// stream or a buffer. So does all other work, or it becomes a job too. While there are no jobs, this costs one load.
#pragma once

#include <functional>

#include "queue/device.h"

namespace kbrt {

// While one exists, this thread may hand work on the buffers to the stream.
class Turn {
 public:
  // Work with nothing on the device need not wait for jobs with nothing on the host.
  enum class After { all, host_jobs };

  // Waits for earlier jobs, and throws a failure of theirs that no wait has reported yet.
  Turn(Stream& stream, const Buffers& buffers, After after = After::all);
  // For a caller that knows that it has nothing to wait for.
  explicit Turn(const Buffers& buffers);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  void enter();

  const Buffers& buffers_;
};

// Whether work that may be queued has to become a job. A host function's own work never does.
bool needs_a_job(Stream& stream, const Buffers& buffers, bool would_block);
// `work` runs in a turn. Waits while the backlog is very long.
void add_job(Stream& stream, const Buffers& buffers, std::function<void()> work);

struct Callback {
  kb_callback done;
  void* context;
  kb_task** task;  // May be null.
};

// A job that reports to a callback. It can be cancelled until the device has done the work before it.
void add_task(Stream& stream, const Buffers& buffers, std::function<void()> work, const Callback& callback);
// A task that waits for all of the device's work.
void add_task(Device& device, const Callback& callback);
void cancel_task(kb_task* task);

// These wait for jobs and then for the device, and throw as a Turn does.
void synchronize(Device& device);
void synchronize(const std::shared_ptr<Buffer>& buffer);
// The same wait, but failures are left for a later one.
void outlast(const std::shared_ptr<Buffer>& buffer) noexcept;

}  // namespace kbrt
