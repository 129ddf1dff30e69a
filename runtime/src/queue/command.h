// Work that has to wait, or that would hold up its caller, is a command. Each command names the earlier ones that it
// depends on, and gets a thread only when they are done. Only queue/ includes this.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "queue/device.h"

namespace kbrt {

using Commands = std::vector<std::shared_ptr<Command>>;

struct Command {
  Device* device = nullptr;
  Stream* stream = nullptr;     // May be null. `run` keeps it alive.
  bool follows_device = false;  // It depends on all earlier commands of its device.
  // Neither may throw. `run` is destroyed, with all that it keeps alive, before the command counts as done.
  std::function<void()> run;
  std::function<void()> when_done;  // May be empty.
  kb_task* task = nullptr;          // Set if the command is a task (task.h).

  bool has_started = false;
  bool is_done = false;
  std::size_t open_dependencies = 0;
  Commands dependents;
  std::list<std::shared_ptr<Command>>::iterator place;  // In the list of commands that are not done.
};

// Counts the commands that are not done and the failures that are not reported. While it is 0, work takes no lock.
inline std::atomic<std::int64_t> unsettled = 0;

// One lock guards all commands, timelines and failures. The functions below need it.
using QueueLock = std::unique_lock<std::mutex>;
QueueLock lock_queue();

// Appends `command` to `commands`, unless it is null or done.
void add_if_pending(Commands& commands, const std::shared_ptr<Command>& command);
// Returns enough commands that waiting for them is waiting for all of the device's.
Commands pending_on(const Device& device);
Commands pending_on(const Stream& stream);

// Has a thread run the command once the dependencies, which are pending, are done. If this throws, nothing was queued.
void enqueue(const std::shared_ptr<Command>& command, const Commands& dependencies);
// In place of `enqueue`, for a command with no stream and no dependencies that this thread will run itself.
void list_as_pending(const std::shared_ptr<Command>& command);
// Runs such a command. The lock is released meanwhile, so that other work can come to depend on it.
void run_here(QueueLock& lock, Command& command);

void wait_for(QueueLock& lock, const Commands& commands);
// Once the stream is cancelled, this waits only for its command that is running.
void wait_for(QueueLock& lock, const Commands& commands, const Stream& stream);
// Has the waiting threads look again whether their streams are cancelled.
void wake_waiters();
// Waits while very many of the stream's commands have not started.
void wait_for_room(QueueLock& lock, const Stream& stream);

}  // namespace kbrt
