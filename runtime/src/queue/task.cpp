#include "queue/task.h"

#include "queue/dependencies.h"
#include "queue/failures.h"
#include "support/handle_table.h"

namespace kbrt {
namespace {

// The callback is called by whoever removes the handle: the command's thread, or one that cancels.
auto& task_handles() { return HandleTable<kb_task, Callback>::instance(); }

struct Steps {
  std::function<void()> wait_for_device;
  std::function<std::optional<Error>(const Origin&)> take_failures;
  std::function<void()> copy;  // May be empty.
};

// What the command leaves for its callback.
struct Outcome {
  std::shared_ptr<Callback> callback;  // Null if the task was cancelled.
  std::optional<Error> error;
};

Outcome perform(kb_task* handle, const Steps& steps, const Origin& origin) {
  if (!task_handles().find(handle)) return {};
  std::optional<Error> error = attempt(steps.wait_for_device);
  std::shared_ptr<Callback> callback = task_handles().remove(handle);
  if (!callback) return {};
  if (!error) {
    error = attempt([&] {
      const QueueLock lock = lock_queue();
      if (const std::optional<Error> earlier = steps.take_failures(origin)) throw Error(*earlier);
    });
  }
  if (!error && steps.copy) error = attempt(steps.copy);
  return {std::move(callback), std::move(error)};
}

template <class Enqueue>
void start_task(const Buffers& buffers, Steps steps, const Callback& callback, const Enqueue& enqueue_command) {
  if (!callback.done) throw Error(KB_ERROR_ARGUMENT, "'done' is null");
  kb_task* handle = task_handles().add(std::make_shared<Callback>(callback));
  if (callback.task) *callback.task = handle;
  try {
    const auto command = std::make_shared<Command>();
    command->task = handle;
    const auto outcome = std::make_shared<Outcome>();
    command->when_done = [outcome] {
      const auto& [to_call, error] = *outcome;
      if (to_call) to_call->done(to_call->context, error ? set_last_error(error->status, error->what()) : KB_OK);
    };
    const QueueLock lock = lock_queue();
    command->run = [=, steps = std::move(steps), origin = Origin::here()] {
      const Access access(buffers);
      *outcome = perform(handle, steps, origin);
    };
    enqueue_command(command);
  } catch (...) {
    task_handles().remove(handle);
    throw;
  }
}

void start_on_stream(const Work& work, std::function<void()> copy, const Callback& callback) {
  const bool is_copy = copy != nullptr;
  refuse_if_recording(&work.stream, is_copy ? "an asynchronous copy" : "a wait");
  throw_if_cancelled(work.stream);
  const KeptWork kept(work);
  if (is_copy && work.stream.is_cancellable) {
    copy = [kept, whole = std::move(copy)] {
      const CancellationScope scope(&kept.stream->is_cancelled);
      whole();
    };
  }
  const auto take = [kept, claim = is_copy ? Claim::as_user : Claim::all](const Origin& origin) {
    if (!kept.stream->is_cancelled) return take_failures(kept.stream.get(), claim, kept.buffers, origin);
    settle_cancellation(*kept.stream);
    return std::optional(cancellation_error());
  };
  start_task(work.buffers, {[kept] { kept.stream->sleep_until_done(kept.buffers); }, take, std::move(copy)}, callback,
             [&](const std::shared_ptr<Command>& command) {
               enqueue_for(work, command);
               if (is_copy) work.stream.last_host_copy = command;
             });
}

}  // namespace

void start_copy_task(const Work& work, std::function<void()> copy, const Callback& callback) {
  start_on_stream(work, std::move(copy), callback);
}

void start_wait_task(Stream& stream, const Callback& callback) { start_on_stream({stream, {}}, nullptr, callback); }

// A wait for the device follows the one before, so however many there are, only one thread waits for the device.
void start_wait_task(Device& device, const Callback& callback) {
  refuse_if_recording(nullptr, "a wait");
  const auto wait = [&device] {
    device.default_stream().sleep_until_done({});
    device.synchronize();
  };
  const auto take = [&device](const Origin& origin) { return take_failures(device, origin); };
  start_task({}, {wait, take, nullptr}, callback, [&](const std::shared_ptr<Command>& command) {
    command->device = &device;
    command->follows_device = true;
    enqueue(command, pending_on(device));
  });
}

void cancel_task(kb_task* handle) {
  const std::shared_ptr<Callback> callback = task_handles().remove(handle);
  if (callback) callback->done(callback->context, set_last_error(KB_ERROR_CANCELLED, "the task was cancelled"));
}

// The stream's other commands keep their places, because later work on their buffers is ordered through them.
void cancel_stream(Stream& stream) {
  if (!stream.is_cancellable) throw Error(KB_ERROR_ARGUMENT, "'stream' was not created as cancellable");
  QueueLock lock = lock_queue();
  stream.is_cancelled = true;
  wake_waiters();
  Commands tasks = pending_on(stream);
  std::erase_if(tasks, [](const auto& command) { return !task_handles().find(command->task); });
  if (!tasks.empty()) settle_cancellation(stream);
  lock.unlock();
  for (const auto& command : tasks) cancel_task(command->task);
}

}  // namespace kbrt
