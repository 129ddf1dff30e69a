// kb_run: checks a call, finds its device, and hands it over at once or as a job.
#include <kernelbind/abi.h>

#include <algorithm>
#include <cstdio>

#include "backends/device_choice.h"
#include "call/check_call.h"
#include "call/host_code.h"
#include "call/library_guard.h"
#include "call/synced.h"
#include "queue/schedule.h"
#include "support/error.h"

namespace kbrt {
namespace {

void place_synced(Call& call, SyncedUses& uses, Stream& stream, Placement& placement) {
  for (Operand& operand : call.operands) {
    Synced* synced = Synced::from(operand.buffer);
    if (!synced || !(call.has(operand, kReducer) || (operand.used && volume(call.range) > 0))) continue;
    uses.add(*synced, operand.region, operand.needs_contents, operand.written);
    operand.on_host = false;
    operand.buffer = nullptr;
  }
  if (!uses.empty()) uses.place(&stream, placement);
}

// Host code runs on its caller's thread, and a debug build reports to its caller.
bool can_be_queued(const Call& call, const Stream& stream) {
  const auto on_host = [](const Operand* operand) { return operand->on_host; };
  const bool is_refused_at_launch = call.kernel->kind == KB_KIND_BLOCKS && stream.device.kind == KB_DEVICE_CPU &&
                                    call.config().shared_bytes > KB_MAX_SHARED_BYTES;
  return call.kernel->kind != KB_KIND_HOST && !call.debug && (call.kernel->flags & KB_KERNEL_PRINTS) == 0 &&
         !is_refused_at_launch && std::ranges::none_of(call.owners, on_host) &&
         std::ranges::none_of(call.results, on_host);
}

void submit(const Call& call, Stream& stream) {
  if (can_be_queued(call, stream)) {
    if (needs_a_job(stream, call.buffers, stream.would_block(call))) {
      return add_job(stream, call.buffers,
                     [&stream, kept = std::make_shared<KeptCall>(call)] { stream.run(kept->call()); });
    }
    const Turn turn(call.buffers);
    return stream.run(call);
  }

  // Other kinds may share __device__ variables with the jobs.
  const bool is_all_on_host = call.is_index_kernel() && std::ranges::all_of(call.operands, &Operand::on_host);
  const Turn turn(stream, call.buffers, is_all_on_host ? Turn::After::host_jobs : Turn::After::all);
  stream.run(call);
  if ((call.kernel->flags & (KB_KERNEL_PRINTS | KB_KERNEL_RETURNS)) != 0) stream.synchronize();
  // .NET's console does not share C's buffer, so the text would come late.
  if ((call.kernel->flags & KB_KERNEL_PRINTS) != 0) std::fflush(stdout);
}

}  // namespace
}  // namespace kbrt

kb_status KB_CALL kb_run(const kb_library* library, const kb_kernel* kernel, kb_stream* stream,
                         const void* const* arguments) {
  using namespace kbrt;
  if (kernel->kind == KB_KIND_HAND_WRITTEN) return run_hand_written(*library, *kernel, arguments);
  return guarded([&] {
    check_abi_version(*library);
    if (kernel->kind == KB_KIND_SETTER) return set_constant(*library, *kernel, stream, arguments[0]);
    // A queued call takes 4 microseconds, of which malloc would be a visible part.
    std::array<std::byte, 2048> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    Placement placement(stream, &memory);
    Call call{library,
              kernel,
              arguments,
              library->debug != 0,
              {},
              std::pmr::vector<Operand>(&memory),
              std::pmr::vector<const Operand*>(&memory),
              std::pmr::vector<const Operand*>(&memory),
              false,
              Buffers(&memory)};
    check_call(call, placement);
    Device& device = placement.device() ? *placement.device() : *device_choice(*library).device;
    check_can_run(*library, *kernel, device);
    if (volume(call.range) == 0 && call.results.empty()) return;

    Stream& queue = placement.stream_on(device);
    SyncedUses synced;
    place_synced(call, synced, queue, placement);
    call.buffers = placement.take_buffers();
    const LibraryGuard guard(*library, *kernel, device);
    submit(call, queue);
    synced.commit();
  });
}
