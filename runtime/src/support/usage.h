// Running totals of what each device has been asked to do. Counting takes no lock, and seldom shares a cache line.
#pragma once

#include <kernelbind/runtime.h>

#include <cstdint>

namespace kbrt {

constexpr int kMaxDevices = 33;

// The fields of kb_usage.
enum class Counter { calls, bytes_to_device, bytes_to_host, bytes_on_device, bytes_in_use };

// `device` is a position, as for kb_device_at, and below kMaxDevices.
void count(int device, Counter counter, std::int64_t change) noexcept;
kb_usage usage_of(int device);

// Counts memory as in use while it exists.
class MemoryInUse {
 public:
  MemoryInUse(int device, std::int64_t bytes) : device_(device), bytes_(bytes) {
    count(device_, Counter::bytes_in_use, bytes_);
  }
  MemoryInUse(const MemoryInUse&) = delete;
  MemoryInUse& operator=(const MemoryInUse&) = delete;
  ~MemoryInUse() { count(device_, Counter::bytes_in_use, -bytes_); }

 private:
  int device_;
  std::int64_t bytes_;
};

}  // namespace kbrt
