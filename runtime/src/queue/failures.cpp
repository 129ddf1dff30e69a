#include "queue/failures.h"

#include <algorithm>

#include "queue/command.h"

namespace kbrt {

struct Failure {
  Failure(Error error, const Stream& stream, const Origin& origin, std::shared_ptr<Failure> cause = nullptr)
      : error(std::move(error)),
        device(stream.device),
        is_on_default_stream(stream.is_default()),
        origin(origin),
        cause(std::move(cause)) {
    if (!this->cause) count(1);
  }
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;
  ~Failure() { settle(); }  // A failure ends unreported if all its owners are released.

  bool is_open() const { return !is_settled && !(cause && cause->is_settled); }
  const Failure& root() const { return cause ? *cause : *this; }
  void settle() {
    if (!std::exchange(is_settled, true) && !cause) count(-1);
  }
  static void count(int change) {
    open_failure_count += change;
    unsettled += change;
  }

  Error error;
  const Device& device;
  bool is_on_default_stream;
  Origin origin;
  std::shared_ptr<Failure> cause;  // Set in a notice, which lapses when its cause is settled.
  bool is_settled = false;
  bool caller_has_heard = false;  // Its thread has been told by a notice or by a wait for the device.
};

namespace {

using Failures = std::vector<std::shared_ptr<Failure>>;

// Every failure that may be open, without the notices.
std::vector<std::weak_ptr<Failure>>& all_failures() {
  static auto& failures = *new std::vector<std::weak_ptr<Failure>>;
  std::erase_if(failures, [](const std::weak_ptr<Failure>& each) {
    const std::shared_ptr<Failure> failure = each.lock();
    return !failure || !failure->is_open();
  });
  return failures;
}

Failures& open_failures(Timeline& timeline) {
  std::erase_if(timeline.failures, [](const auto& failure) { return !failure->is_open(); });
  return timeline.failures;
}

// Returns the timeline's failure or notice that has the same root, or null.
std::shared_ptr<Failure> find_related(Timeline& timeline, const Failure& failure) {
  for (const auto& held : open_failures(timeline)) {
    if (&held->root() == &failure.root()) return held;
  }
  return nullptr;
}

void give_to_written_buffers(const Work& work, const std::shared_ptr<Failure>& failure) {
  for (const BufferUse& use : work.buffers) {
    if (use.is_written && !find_related(use->timeline, *failure)) use->timeline.failures.push_back(failure);
  }
}

// Returns an open failure that this one merely repeats, or null. So a loop whose calls all fail makes few, not
// thousands.
Failure* find_repeated(const Work& work, const Origin& origin, const Error& error) {
  for (const auto& earlier : open_failures(work.stream.timeline)) {
    if (earlier->cause || earlier->origin.thread != origin.thread) continue;
    const auto has_it = [&](const BufferUse& use) { return !use.is_written || find_related(use->timeline, *earlier); };
    if (std::string_view(earlier->error.what()) == error.what() && std::ranges::all_of(work.buffers, has_it)) {
      return earlier.get();
    }
  }
  return nullptr;
}

std::optional<Error> as_one_error(Failures failures) {
  if (failures.empty()) return std::nullopt;
  std::ranges::sort(failures, {}, [](const auto& failure) { return failure->origin.sequence; });
  const auto is_cancellation = [](const auto& failure) { return failure->error.status == KB_ERROR_CANCELLED; };
  if (std::ranges::all_of(failures, is_cancellation))
    return Error(KB_ERROR_CANCELLED, "the work that was to write this data has been cancelled");
  std::erase_if(failures, is_cancellation);
  std::string message;
  for (const auto& failure : failures) {
    if (failure->error.status == KB_ERROR_DEVICE_LOST) return failure->error;
    if (message.size() > kLongestMessage || message.find(failure->error.what()) != std::string::npos) continue;
    message += (message.empty() ? "" : "\nA later call failed too: ") + std::string(failure->error.what());
  }
  return Error(KB_ERROR_DEVICE, message);
}

}  // namespace

Origin Origin::here() {
  static std::uint64_t sequence = 0;
  thread_local std::uint64_t thread = 0;  // Unlike a std::thread::id, it is never used again.
  ++sequence;
  if (thread == 0) thread = sequence;
  return {thread, sequence};
}

void record_failure(const Work& work, const Origin& origin, const Error& error) {
  if (error.status == KB_ERROR_CANCELLED && work.stream.has_reported_cancellation) return;
  if (Failure* repeated = find_repeated(work, origin, error)) {
    repeated->caller_has_heard = false;
    return;
  }
  const auto failure = std::make_shared<Failure>(error, work.stream, origin);
  all_failures().push_back(failure);
  work.stream.timeline.failures.push_back(failure);
  give_to_written_buffers(work, failure);
}

void settle_cancellation(Stream& stream) {
  stream.has_reported_cancellation = true;
  for (const auto& failure : open_failures(stream.timeline)) {
    if (failure->error.status == KB_ERROR_CANCELLED) failure->settle();
  }
}

void inherit_failures(const Work& work) {
  for (const BufferUse& use : work.buffers) {
    const Failures inherited = open_failures(use->timeline);  // A copy, as the loop changes the timelines.
    for (const auto& failure : inherited) {
      std::shared_ptr<Failure> own = find_related(work.stream.timeline, *failure);
      if (!own) {
        own = std::make_shared<Failure>(failure->error, work.stream, failure->origin,
                                        failure->cause ? failure->cause : failure);
        if (!work.stream.is_default()) work.stream.timeline.failures.push_back(own);
      }
      give_to_written_buffers(work, own);
    }
  }
}

std::optional<Error> take_failures(Stream* stream, Claim claim, const Buffers& buffers, const Origin& waiter) {
  Failures taken;
  if (stream && claim != Claim::none) {
    for (const auto& failure : open_failures(stream->timeline)) {
      const bool is_a_strangers = failure->is_on_default_stream && failure->origin.thread != waiter.thread;
      if (claim == Claim::all || !is_a_strangers) taken.push_back(failure);
    }
  }
  for (const BufferUse& use : buffers) std::ranges::copy(open_failures(use->timeline), std::back_inserter(taken));
  for (const auto& failure : taken) {
    failure->settle();
    if (failure->cause && failure->origin.thread == waiter.thread) failure->cause->caller_has_heard = true;
  }
  return as_one_error(std::move(taken));
}

std::optional<Error> take_failures(const Device& device, const Origin& waiter) {
  Failures taken;
  for (const std::weak_ptr<Failure>& each : all_failures()) {
    const std::shared_ptr<Failure> failure = each.lock();
    if (!failure || &failure->device != &device || failure->origin.sequence > waiter.sequence) continue;
    if (failure->error.status == KB_ERROR_CANCELLED) continue;  // Nothing is wrong with the device.
    if (failure->is_on_default_stream) {
      failure->settle();
      taken.push_back(failure);
    } else if (failure->origin.thread == waiter.thread && !std::exchange(failure->caller_has_heard, true)) {
      taken.push_back(failure);
    }
  }
  return as_one_error(std::move(taken));
}

}  // namespace kbrt
