// The order of work. Work follows the earlier work that shares its stream or a buffer, and the last write of the shared
// data that it reads. What nothing holds up goes straight to its device; the rest is a command (command.h).
#pragma once

#include <functional>

#include "queue/recording.h"
#include "queue/work.h"

namespace kbrt {

// Which of its stream's commands a piece of work stays behind. Work that uses only host memory can pass all but the
// copies of host memory.
enum class Behind { all_work, host_copies };

// For work that its caller waits for: waits until it may run, and throws the failures that it is the one to report.
void wait_to_run(const Work& work, Behind behind = Behind::all_work);

// Call after work that `wait_to_run` let through, and that the device may still be running.
inline void note_work(Stream& stream) {
  if (stream.throttle && !Access::is_nested()) stream.throttle->note_work();
}

namespace submission {

[[noreturn]] void report_cancellation(Stream& stream);
bool may_run_now(const Work& work);
void run_later(const Work& work, std::function<void()> run);
// Call inside a catch block. It keeps the exception, or throws it again if it cannot wait.
void keep_failure_for_next_wait(const Work& work);

}  // namespace submission

inline void throw_if_cancelled(Stream& stream) {
  if (stream.is_cancelled.load(std::memory_order_relaxed)) submission::report_cancellation(stream);
}

// For work that its caller does not wait for. Either `run` runs now, or what `keep` returns runs as a command. In both
// cases a failure is left for the next wait, so where it is reported does not depend on what is still running.
template <class Run, class Keep>
void submit(const Work& work, bool would_block, const Run& run, const Keep& keep) {
  refuse_if_recording(&work.stream, "this kind of work");
  const bool is_nested = Access::is_held();
  if (!is_nested && (would_block || !submission::may_run_now(work))) return submission::run_later(work, keep());
  try {
    const Access access(work);
    run();
    note_work(work.stream);
  } catch (...) {
    if (is_nested) throw;
    submission::keep_failure_for_next_wait(work);
  }
}

// As `submit`, but only if the work can run now. Otherwise it returns false, and has done nothing.
template <class Run>
bool try_submit(const Work& work, const Run& run) {
  if (Recording::current() || Access::is_held() || !submission::may_run_now(work)) return false;
  try {
    const Access access(work);
    run();
    note_work(work.stream);
  } catch (...) {
    submission::keep_failure_for_next_wait(work);
  }
  return true;
}

// Has `write` run after the data's earlier readers and before its later ones, unless this version is queued already.
// `write` must not throw.
void submit_write(Device& device, SharedData& data, std::uint64_t version, std::function<void()> write);
void wait_for_write(const SharedData& data);

// These wait for the commands and then for the device, and throw the failures that are theirs to report.
void synchronize(Stream& stream);
void synchronize(Device& device);
void synchronize(const std::shared_ptr<Buffer>& buffer);
// Waits for a buffer as `synchronize` does, but leaves the failures for a later wait.
void wait_without_reporting(const std::shared_ptr<Buffer>& buffer) noexcept;
// The same for a device, but this throws only if the wait itself fails.
void wait_without_reporting(Device& device);

}  // namespace kbrt
