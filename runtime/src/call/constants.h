// A library's __constant__ variables. A setter only keeps its value. Each device gets the new values before the next
// call that may read them, and after the calls that were made with the old ones. No other call waits for that.
#pragma once

#include <map>
#include <optional>

#include "call/kernel.h"
#include "queue/work.h"
#include "support/error.h"

namespace kbrt {

struct ConstantValue {
  std::shared_ptr<const std::vector<std::byte>> bytes;
  std::uint64_t version = 0;
};
using ConstantValues = std::map<const kb_kernel*, ConstantValue>;  // By setter.

// One device's copy of the variables.
class DeviceConstants : public SharedData {
 public:
  // Call with an Access that reads this, before the call goes to the stream. Throws if the last write failed.
  // `stream` is null for code that picks its own.
  void admit(const Kernel& reader, Stream* stream);
  // Writes the values that are newer than the device's. The caller has locked `in_use`.
  void write(const kb_library& library, Device& device, const ConstantValues& values, std::uint64_t version) noexcept;

 private:
  void wait_for_readers(Device& device);

  std::uint64_t written_version_ = 0;
  std::optional<Error> write_failure_;

  std::mutex readers_mutex_;
  std::map<Stream*, std::weak_ptr<Stream>> reading_streams_;  // Those with a reader since the last write.
  bool any_stream_may_read_ = false;
};

class Constants {
 public:
  // Overwrites the start of the variable.
  void set(const Kernel& setter, std::span<const std::byte> bytes);
  // Gives a setter's value, if it has one, to the same setter of another build that no call has reached yet.
  void pass_on(const kb_kernel& setter, Constants& heir, const kb_kernel& heirs_setter);
  // Queues a write to the device if it lacks a value, and returns what its readers must follow.
  DeviceConstants& update(const kb_library& library, Device& device);

 private:
  std::mutex mutex_;
  ConstantValues values_;
  std::atomic<std::uint64_t> version_ = 0;
  DeviceSlots device_slots_{};
};

}  // namespace kbrt
