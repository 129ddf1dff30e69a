// What the calls of one library share: its __constant__ data, its static variables, and the turn of KB_SERIAL.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "queue/device.h"

namespace kbrt {

// Keeps the value. Each device gets it before its next call.
void set_constant(const kb_library& library, const kb_kernel& setter, kb_stream* stream, const void* argument);

// While one exists, the device has the library's latest constants, and a serial call has its turn.
class LibraryGuard {
 public:
  LibraryGuard(const kb_library& library, const kb_kernel& kernel, Device& device) {
    if (library.constant_count > 0 || (kernel.flags & KB_KERNEL_SERIAL) != 0) enter(library, kernel, device);
  }
  LibraryGuard(const LibraryGuard&) = delete;
  LibraryGuard& operator=(const LibraryGuard&) = delete;
  ~LibraryGuard() {
    if (entered_) leave();
  }

 private:
  void enter(const kb_library& library, const kb_kernel& kernel, Device& device);
  void leave();

  std::unique_lock<std::mutex> turn_;
  std::shared_lock<std::shared_mutex> constants_;
  const kb_library* outer_ = nullptr;
  bool entered_ = false;
};

}  // namespace kbrt
