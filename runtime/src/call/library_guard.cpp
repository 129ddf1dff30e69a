#include "call/library_guard.h"

#include <atomic>

#include "queue/submit.h"
#include "support/slot.h"

namespace kbrt {
namespace {

struct LibraryState {
  void* entrance = nullptr;
  std::mutex serial;
  std::atomic<Device*> home = nullptr;  // The device whose static variables are in use.
  Constants constants;
};

// A host function's own launches run under its guard.
thread_local const kb_library* guarded_library = nullptr;

LibraryState& state_of(const kb_library& library) { return state_in<LibraryState>(library.guard); }

}  // namespace

Constants& constants_of(const kb_library& library) { return state_of(library).constants; }

void** entrance_slot(const kb_library& library) { return &state_of(library).entrance; }

bool holds_guard_of(const kb_library& library) { return guarded_library == &library; }

LibraryGuard::LibraryGuard(const kb_library& library)
    : outer_(std::exchange(guarded_library, &library)), entered_(true) {}

void LibraryGuard::enter(const kb_library& library, const Kernel& kernel, Device& device) {
  if (guarded_library == &library) return;
  LibraryState& state = state_of(library);
  if (kernel.is_serial) serial_lock_ = std::unique_lock(state.serial);
  if (kernel.is_stateful) {
    if (Device* home = nullptr; !state.home.compare_exchange_strong(home, &device) && home != &device) {
      throw Error(KB_ERROR_ARGUMENT, std::string(kernel.name) + ": the library keeps static variables for " +
                                         home->name + ", so this call cannot run on " + device.name);
    }
  }
  if (reads_constants(library, kernel)) {
    constants_ = &state.constants.update(library, device);
    // A call from another library's host function waits for no other command.
    if (Access::is_held()) wait_for_write(*constants_);
  }
  outer_ = std::exchange(guarded_library, &library);
  entered_ = true;
}

void LibraryGuard::leave() { guarded_library = outer_; }

}  // namespace kbrt
