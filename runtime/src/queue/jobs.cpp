#include "queue/jobs.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "queue/handles.h"

namespace kbrt {

struct Backlog {
  Device* device = nullptr;
  std::deque<std::shared_ptr<Job>> jobs;
  std::shared_ptr<Job> last;
  std::shared_ptr<Job> last_on_host;
  bool is_active = false;
};

namespace {

constexpr std::size_t kLongestBacklog = 1024;

struct Schedule {
  std::mutex mutex;
  std::condition_variable progress;
  std::condition_variable filled;
  std::vector<std::shared_ptr<Backlog>> active;   // Those that have work.
  std::deque<std::shared_ptr<Backlog>> unserved;  // Those of them that no thread has taken yet.
  std::size_t free_threads = 0;
  std::vector<std::shared_ptr<Failure>> unreported;
};

Schedule& schedule() {
  static auto& instance = *new Schedule;
  return instance;
}

bool is_open(const std::shared_ptr<Failure>& failure) { return failure && !failure->is_reported; }

// The error reaches another call than the one that failed, and must not make that look bad or worth repeating.
std::optional<Error> attempt(const std::function<void()>& step) {
  const kb_status status = guarded(step);
  if (status == KB_OK) return std::nullopt;
  return Error(status == KB_ERROR_DEVICE_LOST ? status : KB_ERROR_DEVICE, kb_last_error());
}

void run(Lock& lock, Job& job, Device& device) {
  job.failure = wait_for(lock, std::exchange(job.after, {}));
  std::optional<Callback> callback;
  std::optional<Error> error;
  {
    const Job::Work work = std::move(job.work);
    const bool is_cancelled = job.task && !job.callback;
    lock.unlock();
    const Turn turn(work.buffers);
    if (job.task && !is_cancelled) error = attempt(work.wait);
    lock.lock();
    callback = std::exchange(job.callback, std::nullopt);
    if (callback && !error) error = attempt([&] { report(job.failure); });
    lock.unlock();
    if (!error && (callback || !job.task)) error = attempt(work.run);
  }
  if (job.task) task_handles().remove(job.task);

  lock.lock();
  if (error && !callback && !is_open(job.failure)) {
    job.failure = schedule().unreported.emplace_back(std::make_shared<Failure>(Failure{*error, &device}));
    ++unsettled;
  }
  job.is_done = true;
  --unsettled;
  schedule().progress.notify_all();
  if (!callback) return;
  lock.unlock();
  callback->done(callback->context, error ? set_last_error(error->status, error->what()) : KB_OK);
  lock.lock();
}

// A thread takes any backlog, so their count follows the work at one time, however many streams come and go.
void serve() {
  Schedule& all = schedule();
  Lock lock(all.mutex);
  while (all.filled.wait_for(lock, std::chrono::seconds(1), [&] { return !all.unserved.empty(); })) {
    const std::shared_ptr<Backlog> backlog = std::move(all.unserved.front());
    all.unserved.pop_front();
    --all.free_threads;
    while (!backlog->jobs.empty()) {
      const std::shared_ptr<Job> job = std::move(backlog->jobs.front());
      backlog->jobs.pop_front();
      run(lock, *job, *backlog->device);
    }
    backlog->is_active = false;
    std::erase(all.active, backlog);
    ++all.free_threads;
  }
  --all.free_threads;
}

// Each active backlog gets a thread at once, because its jobs may wait for another's.
void activate(const std::shared_ptr<Backlog>& backlog) {
  Schedule& all = schedule();
  if (all.free_threads <= all.unserved.size()) {
    std::thread(serve).detach();  // Never joined, so that exit does not wait.
    ++all.free_threads;
  }
  all.active.reserve(all.active.size() + 1);
  all.unserved.push_back(backlog);
  all.active.push_back(backlog);
  backlog->is_active = true;
  all.filled.notify_one();
}

void append_to(std::shared_ptr<Backlog>& backlog, Device& device, const std::shared_ptr<Job>& job) {
  if (!backlog) backlog = std::make_shared<Backlog>();
  backlog->device = &device;
  if (!backlog->is_active) activate(backlog);
  backlog->jobs.push_back(job);
  backlog->last = job;
  for (const auto& buffer : job->work.buffers) buffer->last_job = job;
  ++unsettled;
}

}  // namespace

Lock lock_jobs() { return Lock(schedule().mutex); }

Jobs jobs_before(const Stream* stream, const Buffers& buffers, Turn::After after) {
  Jobs jobs;
  const auto add = [&](const std::shared_ptr<Job>& job) {
    if (job && (!job->is_done || is_open(job->failure))) jobs.push_back(job);
  };
  if (stream && stream->backlog) add(after == Turn::After::all ? stream->backlog->last : stream->backlog->last_on_host);
  for (const auto& buffer : buffers) add(buffer->last_job);
  return jobs;
}

Jobs jobs_of(const Device& device) {
  Jobs jobs;
  for (const auto& backlog : schedule().active) {
    if (backlog->device == &device && backlog->last) jobs.push_back(backlog->last);
  }
  return jobs;
}

std::shared_ptr<Failure> wait_for(Lock& lock, const Jobs& jobs) {
  schedule().progress.wait(lock, [&] { return std::ranges::all_of(jobs, &Job::is_done); });
  const auto failed = std::ranges::find_if(jobs, is_open, &Job::failure);
  return failed == jobs.end() ? nullptr : (*failed)->failure;
}

void report(const std::shared_ptr<Failure>& failure) {
  if (!is_open(failure)) return;
  failure->is_reported = true;
  const Error error = failure->error;
  std::erase(schedule().unreported, failure);
  --unsettled;
  throw Error(error);
}

void report_all(const Device& device) {
  std::optional<Error> first;
  std::erase_if(schedule().unreported, [&](const std::shared_ptr<Failure>& failure) {
    if (failure->device != &device) return false;
    if (!first) first = failure->error;
    failure->is_reported = true;
    --unsettled;
    return true;
  });
  if (first) throw Error(*first);
}

void wait_for_room(Lock& lock, const Stream& stream) {
  schedule().progress.wait(lock, [&] { return !stream.backlog || stream.backlog->jobs.size() < kLongestBacklog; });
}

void append(Stream& stream, const std::shared_ptr<Job>& job, bool on_host) {
  job->after = jobs_before(&stream, job->work.buffers);
  append_to(stream.backlog, stream.device, job);
  if (on_host) stream.backlog->last_on_host = job;
}

void append(Device& device, const std::shared_ptr<Job>& job) {
  job->after = jobs_of(device);
  std::shared_ptr<Backlog> own;
  append_to(own, device, job);
}

}  // namespace kbrt
