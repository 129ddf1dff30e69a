#include "call/host_code.h"

#include <optional>

#include "call/handles.h"
#include "call/library_guard.h"
#include "queue/submit.h"
#include "support/process.h"
#include "support/profiler.h"

namespace kbrt {

void run_host_code(kb_host_entry entry, const Call& call, const Arguments& arguments, Stream& stream, void* queue,
                   kb_fault* fault) {
  kb_host_call context{call.library, &call.kernel->table, &stream.device, nullptr, queue, fault};
  if (call.kernel->kind == Kernel::Kind::host_function)
    context.stream = stream_handles().add(stream.shared_from_this());
  const kb_status status = entry(&context, arguments.pointers());
  if (context.stream) stream_handles().remove(context.stream);
  if (status == KB_OK) return;
  stop_if_cancelled();  // The function may have met that as any error of CUDA's.
  // The function may have written, so the call cannot be repeated.
  const Error failure(status == KB_ERROR_OUT_OF_MEMORY ? KB_ERROR_DEVICE : status, kb_last_error(),
                      kb_last_error_argument());
  stream.synchronize();  // If a kernel's fault is the cause, report that.
  throw Error(failure);
}

void rehearse_host_code(kb_host_entry entry, const Call& call, Stream& stream, void* queue, kb_fault* fault) {
  const Recording::Rehearsal rehearsal(stream);
  run_host_code(entry, call, Arguments(call), stream, queue, fault);
}

void run_hand_written(kb_host_entry entry, const kb_library& library, const Kernel& kernel, Device* device,
                      const void* const* arguments) {
  if (device && Recording::current()) refuse_to_record(std::string(kernel.name) + ": a hand-written export");
  count(device ? device->position : 0, Counter::calls, 1);
  const ProfilerRange range(kernel.name);
  std::optional<LibraryGuard> guard;
  std::shared_lock<SharedMutex> no_writes;
  if (DeviceConstants* constants = device ? guard.emplace(library, kernel, *device).constants() : nullptr) {
    wait_for_write(*constants);
    no_writes = std::shared_lock(constants->in_use);
    constants->admit(kernel, nullptr);
  }
  const kb_host_call context{&library, &kernel.table, device, nullptr, nullptr, nullptr};
  throw_if_failed(entry(&context, arguments));
  if (kernel.prints) flush_output();
}

}  // namespace kbrt
