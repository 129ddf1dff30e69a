#include "queue/command.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "support/error.h"

namespace kbrt {
namespace {

constexpr std::size_t kMostWaitingCommands = 1024;

struct Queue {
  std::mutex mutex;
  std::condition_variable command_done;
  std::condition_variable command_ready;
  std::list<std::shared_ptr<Command>> pending;  // All that are not done, oldest first.
  std::deque<std::shared_ptr<Command>> ready;   // Those that wait only for a thread.
  std::size_t idle_threads = 0;
};

Queue& queue() {
  static auto& instance = *new Queue;
  return instance;
}

void serve();

// A ready command must not wait for a running one, which may be spinning until it has run. So while any is ready there
// is an idle thread, and the thread that takes one starts the next.
void provide_a_thread() {
  if (queue().idle_threads == 0) {
    std::thread(serve).detach();  // Never joined, so that exit does not wait.
    ++queue().idle_threads;
  }
  queue().command_ready.notify_one();
}

// If the system has no thread to give, the ready commands wait for one of ours.
void provide_a_thread_if_possible() {
  if (!queue().ready.empty()) guarded(provide_a_thread);
}

// Returns the next command of the same stream, if that has become ready: it stays on this thread, and so in its cache.
std::shared_ptr<Command> execute(QueueLock& lock, Command& command) {
  if (command.stream) --command.stream->waiting_commands;
  command.has_started = true;
  lock.unlock();
  std::exchange(command.run, nullptr)();
  lock.lock();

  command.is_done = true;
  queue().pending.erase(command.place);
  --unsettled;
  std::shared_ptr<Command> next;
  for (std::shared_ptr<Command>& dependent : std::exchange(command.dependents, {})) {
    if (--dependent->open_dependencies > 0) continue;
    if (!next && command.stream && dependent->stream == command.stream) {
      next = std::move(dependent);
    } else {
      queue().ready.push_back(std::move(dependent));
    }
  }
  provide_a_thread_if_possible();
  queue().command_done.notify_all();

  if (command.when_done) {
    lock.unlock();
    std::exchange(command.when_done, nullptr)();
    lock.lock();
  }
  return next;
}

void serve() {
  Queue& all = queue();
  QueueLock lock(all.mutex);
  while (all.command_ready.wait_for(lock, std::chrono::seconds(1), [&] { return !all.ready.empty(); })) {
    std::shared_ptr<Command> command = std::move(all.ready.front());
    all.ready.pop_front();
    --all.idle_threads;
    provide_a_thread_if_possible();
    while (command) command = execute(lock, *command);
    ++all.idle_threads;
  }
  --all.idle_threads;
}

}  // namespace

QueueLock lock_queue() { return QueueLock(queue().mutex); }

void add_if_pending(Commands& commands, const std::shared_ptr<Command>& command) {
  if (command && !command->is_done && (commands.empty() || commands.back() != command)) commands.push_back(command);
}

Commands pending_on(const Device& device) {
  Commands commands;
  for (auto newest = queue().pending.rbegin(); newest != queue().pending.rend(); ++newest) {
    if ((*newest)->device != &device) continue;
    commands.push_back(*newest);
    if ((*newest)->follows_device) break;
  }
  return commands;
}

Commands pending_on(const Stream& stream) {
  Commands commands;
  std::ranges::copy_if(queue().pending, std::back_inserter(commands),
                       [&](const auto& command) { return command->stream == &stream; });
  return commands;
}

void list_as_pending(const std::shared_ptr<Command>& command) {
  command->place = queue().pending.insert(queue().pending.end(), command);
  if (command->stream) ++command->stream->waiting_commands;
  ++unsettled;
}

void enqueue(const std::shared_ptr<Command>& command, const Commands& dependencies) {
  std::size_t linked = 0;
  bool is_ready = false;
  try {
    for (; linked < dependencies.size(); ++linked) dependencies[linked]->dependents.push_back(command);
    if (dependencies.empty()) {
      provide_a_thread();
      queue().ready.push_back(command);
      is_ready = true;
    }
    list_as_pending(command);
  } catch (...) {
    while (linked > 0) dependencies[--linked]->dependents.pop_back();
    if (is_ready) queue().ready.pop_back();
    throw;
  }
  command->open_dependencies = dependencies.size();
}

void run_here(QueueLock& lock, Command& command) { execute(lock, command); }

void wait_for(QueueLock& lock, const Commands& commands) {
  for (const auto& command : commands) queue().command_done.wait(lock, [&] { return command->is_done; });
}

void wait_for(QueueLock& lock, const Commands& commands, const Stream& stream) {
  for (const auto& command : commands)
    queue().command_done.wait(lock, [&] { return command->is_done || stream.is_cancelled; });
  if (!stream.is_cancelled) return;
  Commands running = pending_on(stream);
  std::erase_if(running, [](const auto& command) { return !command->has_started; });
  wait_for(lock, running);
}

void wake_waiters() { queue().command_done.notify_all(); }

void wait_for_room(QueueLock& lock, const Stream& stream) {
  queue().command_done.wait(lock,
                            [&] { return stream.waiting_commands < kMostWaitingCommands || stream.is_cancelled; });
}

}  // namespace kbrt
