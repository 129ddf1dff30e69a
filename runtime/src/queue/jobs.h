// The jobs behind schedule.h: what each waits for, their failures, and the threads that run them.
#pragma once

#include <atomic>
#include <optional>

#include "queue/schedule.h"
#include "support/error.h"

namespace kbrt {

// It passes from a job to those that follow it, until a wait reports it.
struct Failure {
  Error error;
  Device* device;
  bool is_reported = false;
};

using Jobs = std::vector<std::shared_ptr<Job>>;

struct Job {
  // What it keeps alive until it has run.
  struct Work {
    std::shared_ptr<Stream> stream;
    Buffers buffers;
    std::function<void()> wait;  // A task's, for the device.
    std::function<void()> run;
  };

  Work work;
  Jobs after;
  kb_task* task = nullptr;
  std::optional<Callback> callback;  // Whoever takes it calls it: the backlog's thread, or one that cancels.
  bool is_done = false;
  std::shared_ptr<Failure> failure;
};

// Counts the jobs that are not done, and the failures that are unreported.
inline std::atomic<std::int64_t> unsettled = 0;

using Lock = std::unique_lock<std::mutex>;

// It guards all jobs, backlogs and failures. The functions below need it.
Lock lock_jobs();

// Those that new work on the buffers must follow. `stream` may be null.
Jobs jobs_before(const Stream* stream, const Buffers& buffers, Turn::After after = Turn::After::all);
// The last of each backlog that has work.
Jobs jobs_of(const Device& device);

// Gives the first of their failures that is unreported, or null.
std::shared_ptr<Failure> wait_for(Lock& lock, const Jobs& jobs);
// Throws the failure, unless it is null or has been reported.
void report(const std::shared_ptr<Failure>& failure);
// Throws the first of the device's failures. One wait for the device settles them all.
void report_all(const Device& device);

// Waits while the stream's backlog is very long.
void wait_for_room(Lock& lock, const Stream& stream);
// Queues a job behind those that share its stream or a buffer. `on_host` if it touches the caller's host memory.
void append(Stream& stream, const std::shared_ptr<Job>& job, bool on_host = false);
// Queues a job behind all of the device's, where it holds up no stream.
void append(Device& device, const std::shared_ptr<Job>& job);

}  // namespace kbrt
