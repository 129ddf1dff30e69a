#include "queue/submit.h"

#include "queue/dependencies.h"
#include "queue/failures.h"

namespace kbrt {
namespace {

bool is_all_settled() { return unsettled.load(std::memory_order_acquire) == 0; }

bool can_skip_waiting() { return is_all_settled() || Access::is_held(); }

void throw_if_any(const std::optional<Error>& error) {
  if (error) throw Error(*error);
}

void wait_and_report(const Work& work, Behind behind, Claim claim) {
  if (can_skip_waiting()) return;
  QueueLock lock = lock_queue();
  wait_for(lock, dependencies_of(work, behind), work.stream);
  if (work.stream.is_cancelled) {
    if (claim != Claim::all) return;  // The work will not run, so it takes no failure of its buffers.
    settle_cancellation(work.stream);
  }
  throw_if_any(take_failures(&work.stream, claim, work.buffers, Origin::here()));
}

void wait_for_buffer(const std::shared_ptr<Buffer>& buffer, bool reports) {
  if (!can_skip_waiting()) {
    QueueLock lock = lock_queue();
    Commands last;
    add_if_pending(last, buffer->timeline.last_command);
    wait_for(lock, last);
    if (reports) throw_if_any(take_failures(nullptr, Claim::none, {{buffer}}, Origin::here()));
  }
  const std::lock_guard lock(buffer->in_use);
  buffer->synchronize();
}

bool is_being_read(SharedData& data) { return !std::unique_lock(data.in_use, std::try_to_lock); }

}  // namespace

void wait_to_run(const Work& work, Behind behind) {
  refuse_if_recording(&work.stream, "work that waits");
  // Work that passes the stream's other commands would see their failures only if they happened to be quick.
  wait_and_report(work, behind, behind == Behind::all_work ? Claim::as_user : Claim::none);
  if (work.stream.throttle && behind == Behind::all_work && !Access::is_held()) work.stream.throttle->wait();
  throw_if_cancelled(work.stream);
}

// Inside a host function the error only stops that function. Its caller has not been told, so nothing is settled.
void submission::report_cancellation(Stream& stream) {
  if (!Access::is_held()) {
    const QueueLock lock = lock_queue();
    settle_cancellation(stream);
  }
  throw cancellation_error();
}

bool submission::may_run_now(const Work& work) {
  if (work.stream.throttle && !work.stream.throttle->is_open()) return false;
  if (is_all_settled()) return true;
  const QueueLock lock = lock_queue();
  if (!dependencies_of(work).empty()) return false;
  inherit_failures(work);
  return true;
}

void submission::run_later(const Work& work, std::function<void()> run) {
  const auto command = std::make_shared<Command>();
  QueueLock lock = lock_queue();
  wait_for_room(lock, work.stream);
  command->run = [kept = KeptWork(work), run = std::move(run), origin = Origin::here()] {
    const std::optional<Error> error = attempt([&] {
      Stream& stream = *kept.stream;
      if (stream.throttle && !stream.is_cancelled) stream.throttle->wait();
      if (stream.is_cancelled) throw cancellation_error();
      const Access access(kept.get());
      run();
      note_work(stream);
    });
    if (!error && open_failure_count == 0) return;
    const QueueLock relock = lock_queue();
    guarded([&] {
      inherit_failures(kept.get());
      if (error) record_failure(kept.get(), origin, *error);
    });
  };
  enqueue_for(work, command);
}

void submission::keep_failure_for_next_wait(const Work& work) {
  const kb_status status = guarded([] { throw; });
  // A lost device fails every call. After a lack of memory nothing was written, and the caller may free some and retry.
  if (status == KB_ERROR_DEVICE_LOST || status == KB_ERROR_OUT_OF_MEMORY) throw;
  const QueueLock lock = lock_queue();
  record_failure(work, Origin::here(), Error(status == KB_ERROR_CANCELLED ? status : KB_ERROR_DEVICE, kb_last_error()));
}

void submit_write(Device& device, SharedData& data, std::uint64_t version, std::function<void()> write) {
  const auto command = std::make_shared<Command>();
  command->device = &device;
  command->run = [&data, write = std::move(write)] {
    const std::lock_guard no_readers(data.in_use);
    write();
  };
  QueueLock lock = lock_queue();
  if (data.queued_version >= version) return;
  Commands earlier;
  add_if_pending(earlier, data.last_write);
  for (const auto& reader : data.readers) add_if_pending(earlier, reader);

  // A reader that sees the new version must find the command, so the command is listed first.
  const bool can_run_here = earlier.empty() && !is_being_read(data);
  can_run_here ? list_as_pending(command) : enqueue(command, earlier);
  data.last_write = command;
  data.readers.clear();
  data.queued_version = version;
  if (can_run_here) run_here(lock, *command);
}

void wait_for_write(const SharedData& data) {
  if (is_all_settled()) return;
  QueueLock lock = lock_queue();
  Commands last;
  add_if_pending(last, data.last_write);
  wait_for(lock, last);
}

void synchronize(Stream& stream) {
  refuse_if_recording(&stream, "a wait");
  wait_and_report({stream, {}}, Behind::all_work, Claim::all);
  stream.synchronize();
  throw_if_cancelled(stream);
}

void synchronize(Device& device) {
  refuse_if_recording(nullptr, "a wait");
  if (!can_skip_waiting()) {
    QueueLock lock = lock_queue();
    const Origin waiter = Origin::here();
    wait_for(lock, pending_on(device));
    throw_if_any(take_failures(device, waiter));
  }
  device.synchronize();
}

void synchronize(const std::shared_ptr<Buffer>& buffer) {
  refuse_if_recording(nullptr, "a wait");
  wait_for_buffer(buffer, /*reports=*/true);
}

void wait_without_reporting(Device& device) {
  QueueLock lock = lock_queue();
  wait_for(lock, pending_on(device));
  lock.unlock();
  device.synchronize();
}

void wait_without_reporting(const std::shared_ptr<Buffer>& buffer) noexcept {
  guarded([&] { wait_for_buffer(buffer, /*reports=*/false); });
}

}  // namespace kbrt
