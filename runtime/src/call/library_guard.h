// What the calls of one library share: its __constant__ data, its static variables, and the lock of KB_SERIAL.
#pragma once

#include <mutex>

#include "call/constants.h"

namespace kbrt {

Constants& constants_of(const kb_library& library);
// The slot of the library's Entrance (library.h).
void** entrance_slot(const kb_library& library);
// Whether this thread is inside a guard of the library.
bool holds_guard_of(const kb_library& library);

// Exists while a call is being submitted or run by its caller. It keeps serial calls apart, and sees to it that the
// device will have the latest constants.
class LibraryGuard {
 public:
  LibraryGuard(const kb_library& library, const Kernel& kernel, Device& device) {
    if (reads_constants(library, kernel) || kernel.is_serial || kernel.is_stateful) enter(library, kernel, device);
  }
  // For a step of a graph, whose run has seen to the constants. A host function's own launches then leave them alone.
  explicit LibraryGuard(const kb_library& library);
  LibraryGuard(const LibraryGuard&) = delete;
  LibraryGuard& operator=(const LibraryGuard&) = delete;
  ~LibraryGuard() {
    if (entered_) leave();
  }

  // Null if the call reads none, or is part of a call of the same library.
  DeviceConstants* constants() const { return constants_; }

 private:
  void enter(const kb_library& library, const Kernel& kernel, Device& device);
  void leave();

  std::unique_lock<std::mutex> serial_lock_;
  DeviceConstants* constants_ = nullptr;
  const kb_library* outer_ = nullptr;
  bool entered_ = false;
};

}  // namespace kbrt
