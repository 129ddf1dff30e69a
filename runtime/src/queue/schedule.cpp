#include "queue/schedule.h"

#include "queue/handles.h"
#include "queue/jobs.h"
#include "support/error.h"

namespace kbrt {
namespace {

thread_local int turns = 0;

// A thread that has a turn must not wait for jobs, which may be waiting for its locks.
bool can_skip() { return unsettled.load(std::memory_order_acquire) == 0 || turns > 0; }

template <class Append>
void start_task(Job::Work work, const Callback& callback, Append append_job) {
  if (!callback.done) throw Error(KB_ERROR_ARGUMENT, "'done' is null");
  const auto job = std::make_shared<Job>();
  job->work = std::move(work);
  job->callback = callback;
  job->task = task_handles().add(job);
  if (callback.task) *callback.task = job->task;
  try {
    const Lock lock = lock_jobs();
    append_job(job);
  } catch (...) {
    task_handles().remove(job->task);
    throw;
  }
}

void wait_for_device(const std::shared_ptr<Buffer>& buffer) {
  const std::lock_guard lock(buffer->in_use);
  buffer->synchronize();
}

}  // namespace

Turn::Turn(Stream& stream, const Buffers& buffers, After after) : buffers_(buffers) {
  if (!can_skip()) {
    Lock lock = lock_jobs();
    report(wait_for(lock, jobs_before(&stream, buffers, after)));
  }
  enter();
}

Turn::Turn(const Buffers& buffers) : buffers_(buffers) { enter(); }

void Turn::enter() {
  for (const auto& buffer : buffers_) buffer->in_use.lock();
  ++turns;
}

Turn::~Turn() {
  --turns;
  for (const auto& buffer : buffers_) buffer->in_use.unlock();
}

bool needs_a_job(Stream& stream, const Buffers& buffers, bool would_block) {
  if (would_block) return turns == 0;
  if (can_skip()) return false;
  const Lock lock = lock_jobs();
  return !jobs_before(&stream, buffers).empty();
}

void add_job(Stream& stream, const Buffers& buffers, std::function<void()> work) {
  const auto job = std::make_shared<Job>();
  job->work = {stream.shared_from_this(), buffers, {}, std::move(work)};
  Lock lock = lock_jobs();
  wait_for_room(lock, stream);
  append(stream, job);
}

void add_task(Stream& stream, const Buffers& buffers, std::function<void()> work, const Callback& callback) {
  const bool is_copy = work != nullptr;
  const auto wait = [&stream, buffers] { stream.sleep_until_done(buffers); };
  start_task({stream.shared_from_this(), buffers, wait, is_copy ? std::move(work) : [] {}}, callback,
             [&](const std::shared_ptr<Job>& job) { append(stream, job, /*on_host=*/is_copy); });
}

void add_task(Device& device, const Callback& callback) {
  const auto wait = [&device] {
    device.default_stream().sleep_until_done({});
    device.synchronize();
  };
  const auto settle = [&device] {
    const Lock lock = lock_jobs();
    report_all(device);
  };
  start_task({nullptr, {}, wait, settle}, callback, [&](const std::shared_ptr<Job>& job) { append(device, job); });
}

void cancel_task(kb_task* task) {
  const std::shared_ptr<Job> job = task_handles().find(task);
  if (!job) return;
  Lock lock = lock_jobs();
  const std::optional<Callback> callback = std::exchange(job->callback, std::nullopt);
  lock.unlock();
  if (callback) callback->done(callback->context, set_last_error(KB_ERROR_CANCELLED, "the task was cancelled"));
}

void synchronize(Device& device) {
  if (!can_skip()) {
    Lock lock = lock_jobs();
    wait_for(lock, jobs_of(device));
    report_all(device);
  }
  device.synchronize();
}

void synchronize(const std::shared_ptr<Buffer>& buffer) {
  if (!can_skip()) {
    Lock lock = lock_jobs();
    report(wait_for(lock, jobs_before(nullptr, {buffer})));
  }
  wait_for_device(buffer);
}

void outlast(const std::shared_ptr<Buffer>& buffer) noexcept {
  guarded([&] {
    if (!can_skip()) {
      Lock lock = lock_jobs();
      wait_for(lock, jobs_before(nullptr, {buffer}));
    }
    wait_for_device(buffer);
  });
}

}  // namespace kbrt
