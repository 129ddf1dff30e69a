#include "call/graph.h"

#include <algorithm>

#include "call/library_guard.h"
#include "call/recorder.h"
#include "queue/submit.h"
#include "support/process.h"
#include "support/profiler.h"

namespace kbrt {
namespace {

constexpr const char* kRangeName = "KernelGraph";

}  // namespace

void RecordedWork::use(const Buffers& more) {
  for (const BufferUse& each : more) add_use(buffers, each);
}

void RecordedWork::use(const kb_library& library, const Kernel* reader_of_constants) {
  auto known = std::ranges::find(libraries, &library, &Library::table);
  if (known == libraries.end()) {
    builds.push_back(build_of(library));
    known = libraries.insert(known, {&library, nullptr});
  }
  if (reader_of_constants) known->reader_of_constants = reader_of_constants;
}

void RecordedWork::append(const RecordedWork& other) {
  steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  use(other.buffers);
  for (const Library& library : other.libraries) use(*library.table, library.reader_of_constants);
  has_checks |= other.has_checks;
  prints |= other.prints;
  calls += other.calls;
  copied_bytes += other.copied_bytes;
}

Graph::Graph(std::shared_ptr<Stream> stream, RecordedWork work) : stream_(std::move(stream)), work_(std::move(work)) {
  if (work_.has_checks || work_.prints || work_.steps.empty()) return;
  const Access access(work_.buffers);  // A host function's own launches lock its textures.
  replay_ = stream_->prepare(work_.steps);
}

// The graph keeps the runtime's memory alive, but it cannot keep the caller's.
void Graph::check_can_run(Stream& stream) const {
  if (&stream.device != &stream_->device) {
    throw Error(KB_ERROR_ARGUMENT,
                "'stream' is on " + stream.device.name + ", but the graph is on " + stream_->device.name, 0);
  }
  throw_if_cancelled(stream);
  const auto is_gone = [](const BufferUse& use) { return use->kind == Buffer::Kind::wrapped && use->is_released; };
  if (std::ranges::any_of(work_.buffers, is_gone))
    throw Error(KB_ERROR_RELEASED, "the graph uses wrapped memory whose buffer has been released");
  if (std::ranges::any_of(work_.synced, [](const RecordedSide& use) { return use.array->is_released.load(); }))
    throw Error(KB_ERROR_RELEASED, "the graph uses a synced array that has been released");
}

std::vector<SharedData*> Graph::update_constants(Device& device) const {
  std::vector<SharedData*> constants;
  for (const auto& [library, reader] : work_.libraries) {
    if (!reader) continue;
    constants.push_back(&constants_of(*library).update(*library, device));
    if (Access::is_held()) wait_for_write(*constants.back());
  }
  return constants;
}

void Graph::admit(Stream& stream, std::span<SharedData* const> constants) const {
  auto next = constants.begin();
  for (const auto& [library, reader] : work_.libraries) {
    if (reader) static_cast<DeviceConstants*>(*next++)->admit(*reader, &stream);
  }
}

void Graph::run(Stream* named) {
  Stream& stream = named ? *named : *stream_;
  const BuildsInUse in_use(work_.builds);
  check_can_run(stream);
  if (Recorder* recorder = Recorder::of(stream, named != nullptr)) return recorder->add(work_);
  if (work_.steps.empty()) return;

  SyncedUses synced;
  synced.place_as_recorded(stream, work_.synced);
  const std::vector<SharedData*> constants = update_constants(stream.device);
  const Work work{stream, work_.buffers, constants};
  if (replay_) {
    const auto replay = [&stream](Graph& graph, std::span<SharedData* const> reads) {
      const ProfilerRange range(kRangeName);
      graph.admit(stream, reads);
      graph.replay_->run(stream, graph.work_.buffers);
    };
    submit(
        work, replay_->would_block(stream), [&] { replay(*this, constants); },
        [&] { return [replay, self = shared_from_this(), constants] { replay(*self, constants); }; });
  } else {
    wait_to_run(work);
    const Access access(work);
    const ProfilerRange range(kRangeName);
    admit(stream, constants);
    run_steps(work_.steps, stream);
    stream.synchronize();
    if (work_.prints) flush_output();
  }
  synced.commit();
  count(stream.device.position, Counter::calls, work_.calls);
  if (work_.copied_bytes > 0) count(stream.device.position, Counter::bytes_on_device, work_.copied_bytes);
}

}  // namespace kbrt
