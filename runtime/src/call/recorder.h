// Gathers the work that a thread would have queued on one stream, for a graph.
//
// Each kind of work is checked as usual, and then asks `Recorder::of` whether to become a step instead of running. Work
// that does not ask is refused by the queue, so none runs by mistake. Work that is refused leaves no trace.
#pragma once

#include "call/graph.h"
#include "queue/recording.h"

namespace kbrt {

class Recorder : public Recording {
 public:
  // Starts this thread's recording.
  static void begin(const std::shared_ptr<Stream>& stream);
  // Ends it, even if this throws. Returns null unless `keeps`.
  static std::shared_ptr<Graph> end(bool keeps);

  // Null unless this thread is recording.
  static Recorder* current() { return static_cast<Recorder*>(Recording::current()); }
  // Returns the recorder that takes the stream's work, or null if that runs as usual. Throws for work that has come to
  // another stream only because it names none.
  static Recorder* of(const Stream& stream, bool is_named) {
    return current() ? current()->take(stream, is_named) : nullptr;
  }

  // Where work on synced arrays goes if nothing else says: to the recording's device, or to one where they are current.
  static Device* device_for(SyncedUses& synced) {
    if (synced.empty()) return nullptr;
    return current() ? &current()->stream_->device : synced.current_device();
  }

  // In place of SyncedUses::place and commit. Call it once the work is sure to be added.
  void place(SyncedUses& synced, Placement& placement);
  // `step` must only queue, and takes its scratch memory from the stream that it is given.
  void add(const Buffers& buffers, Step step, std::int64_t calls, std::int64_t copied_bytes = 0);
  // The call has been checked, but not placed.
  void add(Call& call, SyncedUses& synced, Placement& placement);
  void add(const RecordedWork& graph);

 private:
  explicit Recorder(const std::shared_ptr<Stream>& stream) : Recording(*stream), stream_(stream) {}

  Recorder* take(const Stream& stream, bool is_named);

  std::shared_ptr<Stream> stream_;
  RecordedWork work_;
};

}  // namespace kbrt
