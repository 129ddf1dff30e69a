// What the queue knows of a thread that is recording a graph: that it must neither run nor wait for the stream's work.
// call/recorder.h keeps the work.
#pragma once

#include <atomic>

#include "queue/device.h"

namespace kbrt {

// It is the recording of the thread that made it, and must end there.
class Recording {
 public:
  // Throws if the thread has one already.
  explicit Recording(Stream& stream);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  // Null unless this thread is recording.
  static Recording* current() { return count_.load(std::memory_order_relaxed) == 0 ? nullptr : current_; }
  // Whether this thread is in a Rehearsal.
  static bool is_rehearsing() { return current() && current()->rehearsed_on_; }

  // Whether work on the stream is recorded. In a rehearsal, that is the stream which the host function was given.
  bool covers(const Stream& stream) const { return &stream == (rehearsed_on_ ? rehearsed_on_ : &stream_); }

  // While this exists, the thread runs a host function only to see that it can be recorded. Its work is dropped.
  class Rehearsal {
   public:
    explicit Rehearsal(Stream& stream) { current_->rehearsed_on_ = &stream; }
    Rehearsal(const Rehearsal&) = delete;
    Rehearsal& operator=(const Rehearsal&) = delete;
    ~Rehearsal() { current_->rehearsed_on_ = nullptr; }
  };

 private:
  static inline std::atomic<int> count_ = 0;  // Of all threads.
  static inline thread_local Recording* current_ = nullptr;

  Stream& stream_;
  Stream* rehearsed_on_ = nullptr;
};

// Throws KB_ERROR_STATE. `what` is a sentence's subject, as in "a wait".
[[noreturn]] void refuse_to_record(const std::string& what, const char* advice = "do it before or after the recording");

// Refuses if this thread is recording the stream, or with a null stream, any.
inline void refuse_if_recording(const Stream* stream, const char* what) {
  const Recording* recording = Recording::current();
  if (recording && (!stream || recording->covers(*stream) || Recording::is_rehearsing())) refuse_to_record(what);
}

}  // namespace kbrt
