#include "call/recorder.h"

#include <algorithm>

#include "call/library_guard.h"
#include "queue/submit.h"
#include "support/profiler.h"

namespace kbrt {
namespace {

void refuse_unless_queued(const Call& call) {
  const Kernel& kernel = *call.kernel;
  const std::string lead = std::string(kernel.name) + ": ";
  for (const Operand* result : call.results) {
    if (result->on_host) {
      refuse_to_record(lead + "a call that waits for the result '" + result->parameter->name + "'",
                       "have it written to a device buffer, as the Into form does");
    }
  }
  for (const Operand* owner : call.owners) {
    if (owner->on_host) {
      refuse_to_record(lead + "a call that waits for the host memory of '" + owner->parameter->name + "'",
                       "pass a device buffer or a synced array");
    }
  }
  if (kernel.returns_value) refuse_to_record(lead + "a call that waits for its result", "write that to a view");
  if (kernel.is_serial || kernel.uses_legacy_stream) {
    refuse_to_record(lead + "a function that is serial, keeps variables, or uses CUDA's API or libraries",
                     "call it between two graphs");
  }
}

}  // namespace

void Recorder::begin(const std::shared_ptr<Stream>& stream) {
  throw_if_cancelled(*stream);
  new Recorder(stream);  // It is current() until `end`.
}

std::shared_ptr<Graph> Recorder::end(bool keeps) {
  if (!current() || is_rehearsing()) throw Error(KB_ERROR_STATE, "this thread is not recording a graph");
  std::shared_ptr<Stream> stream = std::move(current()->stream_);
  RecordedWork work = std::move(current()->work_);
  delete current();
  return keeps ? std::make_shared<Graph>(std::move(stream), std::move(work)) : nullptr;
}

Recorder* Recorder::take(const Stream& stream, bool is_named) {
  if (covers(stream)) return this;
  if (is_rehearsing()) refuse_to_record("work on another stream than the host function's");
  if (!is_named) refuse_to_record("work that does not name the stream", "pass it the stream that is recording");
  return nullptr;
}

void Recorder::place(SyncedUses& synced, Placement& placement) {
  if (synced.empty()) return;
  if (is_rehearsing()) refuse_to_record("a host function's own synced array");
  synced.record(*stream_, placement, work_.synced);
}

void Recorder::add(const Buffers& buffers, Step step, std::int64_t calls, std::int64_t copied_bytes) {
  if (is_rehearsing()) return;
  work_.use(buffers);
  work_.steps.push_back(std::move(step));
  work_.calls += calls;
  work_.copied_bytes += copied_bytes;
}

void Recorder::add(Call& call, SyncedUses& synced, Placement& placement) {
  refuse_unless_queued(call);
  const LibraryGuard guard(*call.library, *call.kernel, stream_->device);
  if (call.kernel->kind == Kernel::Kind::host_function) {
    if (is_rehearsing()) refuse_to_record("a host function's call of another library's, or of C++ AMP");
    stream_->rehearse(call);
  }
  place(synced, placement);
  if (is_rehearsing()) return;

  call.buffers = placement.take_buffers();
  const auto kept = std::make_shared<KeptCall>(call);
  const auto step = [kept](Stream& stream) {
    const LibraryGuard as_part_of_run(*kept->call().library);
    const ProfilerRange range(kept->call().kernel->name);
    stream.run(kept->call());
  };
  add(call.buffers, step, /*calls=*/1);
  work_.use(*call.library, reads_constants(*call.library, *call.kernel) ? kept->call().kernel : nullptr);
  work_.has_checks |= call.debug;
  work_.prints |= call.kernel->prints;
}

void Recorder::add(const RecordedWork& graph) {
  if (is_rehearsing()) refuse_to_record("a host function's run of another graph");
  RecordedSides synced = work_.synced;
  for (const RecordedSide& use : graph.synced) add_side(synced, use);
  work_.append(graph);
  work_.synced = std::move(synced);
}

}  // namespace kbrt
