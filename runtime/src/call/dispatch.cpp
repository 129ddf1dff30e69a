#include "call/dispatch.h"

#include <algorithm>

#include "call/library_guard.h"
#include "call/recorder.h"
#include "call/synced.h"
#include "queue/submit.h"
#include "support/process.h"
#include "support/profiler.h"

namespace kbrt {
namespace {

void find_synced(Call& call, SyncedUses& uses) {
  for (Operand& operand : call.operands) {
    Synced* synced = Synced::from(operand.buffer);
    if (!synced || !(operand.is_result() || (operand.used && volume(call.range) > 0))) continue;
    uses.add(*synced, operand.region, operand.needs_contents, operand.written);
    operand.on_host = false;
    operand.buffer = nullptr;
  }
}

// Whether kb_run waits for the call. That decides where a failure is reported, so it never depends on what is running.
// Host code runs on its caller's thread, and a debug build reports to its caller.
bool caller_waits(const Call& call, const Stream& stream) {
  const auto on_host = [](const Operand* operand) { return operand->on_host; };
  return call.kernel->kind == Kernel::Kind::host_function || call.debug || call.kernel->prints ||
         std::ranges::any_of(call.owners, on_host) || std::ranges::any_of(call.results, on_host) ||
         stream.never_queues(call);
}

void hand_over(const Call& call, Stream& stream, DeviceConstants* constants) {
  if (constants) constants->admit(*call.kernel, &stream);
  const ProfilerRange range(call.kernel->name);
  stream.run(call);
}

// Only the part of an element-wise view that the range covers crosses the bus.
void count_transfers(const Call& call, const Device& device) {
  if (device.is_host()) return;
  for (const Operand* owner : call.owners) {
    if (!owner->on_host) continue;
    const Region& region = owner->region;
    const std::int64_t bytes = owner->windowed ? volume(call.range) * region.element_size() : region.bytes();
    if (owner->needs_contents) count(device.position, Counter::bytes_to_device, bytes);
    if (owner->written) count(device.position, Counter::bytes_to_host, bytes);
  }
}

void run_and_wait(const Call& call, const Work& work, DeviceConstants* constants) {
  Stream& stream = work.stream;
  // Only an index kernel is sure to share no __device__ variable with the stream's other work.
  const bool is_all_on_host = call.is_index_kernel() && std::ranges::all_of(call.operands, &Operand::on_host);
  wait_to_run(work, is_all_on_host ? Behind::host_copies : Behind::all_work);
  const Access access(work);
  hand_over(call, stream, constants);
  if (call.kernel->kind == Kernel::Kind::host_function) note_work(stream);
  count_transfers(call, stream.device);
  if (call.kernel->prints || call.kernel->returns_value) stream.synchronize();
  // .NET's console does not share C's buffer, so the text would come late.
  if (call.kernel->prints) flush_output();
}

void run_without_waiting(const Call& call, const Work& work, DeviceConstants* constants) {
  Stream& stream = work.stream;
  const auto keep = [&] {
    return
        [&stream, constants, kept = std::make_shared<KeptCall>(call)] { hand_over(kept->call(), stream, constants); };
  };
  submit(work, stream.would_block(call), [&] { hand_over(call, stream, constants); }, keep);
}

}  // namespace

void dispatch(Call& call, Placement& placement, Device& device) {
  if (volume(call.range) == 0 && call.results.empty()) return;
  device.accept(call);
  Stream& stream = placement.stream_on(device);
  SyncedUses synced;
  find_synced(call, synced);
  if (Recorder* recorder = Recorder::of(stream, placement.names_stream()))
    return recorder->add(call, synced, placement);
  if (!synced.empty()) synced.place(&stream, placement);
  call.buffers = placement.take_buffers();
  const LibraryGuard guard(*call.library, *call.kernel, device);
  SharedData* const constants = guard.constants();
  const Work work{stream, call.buffers, {&constants, constants ? 1U : 0U}};
  (caller_waits(call, stream) ? run_and_wait : run_without_waiting)(call, work, guard.constants());
  synced.commit();
  if (!Access::is_held()) count(device.position, Counter::calls, 1);
}

}  // namespace kbrt
