// Who hears of a failure of queued work. Only queue/ includes this, and the functions need its lock.
//
// A failure has owners: the stream that the work was on, and the buffers that it was to write. The first wait for any
// of them reports it, and that settles it. Work on another stream that uses one of those buffers has unspecified
// results too, so it gets a notice of its own. Reporting a notice leaves the failure for its owners.
//
// Work that a cancellation drops or stops is such a failure too, until the stream has said that it is cancelled.
#pragma once

#include <optional>

#include "queue/work.h"
#include "support/error.h"

namespace kbrt {

// Who asked for a piece of work or a wait, and when.
struct Origin {
  static Origin here();

  std::uint64_t thread;
  std::uint64_t sequence;
};

// Runs a step of queued work, and returns its error. That will reach another call than the one that failed, so its
// status never says that the call was bad or may be repeated. It does not need the queue's lock.
template <class Step>
std::optional<Error> attempt(const Step& step) {
  const kb_status status = guarded(step);
  if (status == KB_OK) return std::nullopt;
  const bool is_kept = status == KB_ERROR_DEVICE_LOST || status == KB_ERROR_CANCELLED;
  return Error(is_kept ? status : KB_ERROR_DEVICE, kb_last_error());
}

// Counts the failures that are neither reported nor ownerless. Reading it needs no lock.
inline std::atomic<std::int64_t> open_failure_count = 0;

void record_failure(const Work& work, const Origin& origin, const Error& error);
// Passes the failures of the work's buffers on to what it writes.
void inherit_failures(const Work& work);
// Call when a cancelled stream's user is told so. It settles what the cancellation has dropped, and what it will.
void settle_cancellation(Stream& stream);

// Which of a stream's failures a wait reports.
enum class Claim {
  none,
  as_user,  // All, but on a default stream, which the whole process shares, only those of the waiting thread's calls.
  all
};

// These settle the failures that they return. Several become one error, which leads with the oldest.
std::optional<Error> take_failures(Stream* stream, Claim claim, const Buffers& buffers, const Origin& waiter);
// Takes those of the default stream. It also tells, once, of the waiting thread's calls that failed on other streams,
// which stay for their owners.
std::optional<Error> take_failures(const Device& device, const Origin& waiter);

}  // namespace kbrt
