#include "call/constants.h"

#include <algorithm>

#include "queue/submit.h"
#include "support/slot.h"

namespace kbrt {

void DeviceConstants::admit(const Kernel& reader, Stream* stream) {
  if (write_failure_) throw Error(*write_failure_);
  if (stream && stream->device.is_host()) return;

  constexpr std::size_t kMostStreams = 256;
  const std::lock_guard lock(readers_mutex_);
  // Host code that needs the toolkit can launch on streams of its own.
  const bool has_own_streams = reader.why_gpu_only && reader.kind == Kernel::Kind::host_function;
  any_stream_may_read_ |= !stream || has_own_streams || reading_streams_.size() > kMostStreams;
  if (any_stream_may_read_) return;
  const auto [known, is_new] = reading_streams_.try_emplace(stream);
  if (is_new) known->second = stream->weak_from_this();
}

// The work of a stream that has been released may still be running, and only the device can wait for that.
void DeviceConstants::wait_for_readers(Device& device) {
  for (const auto& [address, known] : reading_streams_) {
    if (const std::shared_ptr<Stream> stream = known.lock()) {
      stream->synchronize();
    } else {
      any_stream_may_read_ = true;
    }
  }
  if (any_stream_may_read_) device.synchronize();
  reading_streams_.clear();
  any_stream_may_read_ = false;
}

void DeviceConstants::write(const kb_library& library, Device& device, const ConstantValues& values,
                            std::uint64_t version) noexcept {
  const kb_status status = guarded([&] {
    wait_for_readers(device);
    for (const kb_constant& constant : std::span(library.constants, library.constant_count)) {
      const auto value = values.find(constant.setter);
      if (value != values.end() && value->second.version > written_version_)
        device.write(constant, *value->second.bytes);
    }
    written_version_ = std::max(written_version_, version);
  });
  write_failure_.reset();
  if (status == KB_OK) return;
  write_failure_.emplace(status, kb_last_error());
  queued_version = written_version_;  // So the next call tries again.
}

void Constants::set(const Kernel& setter, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  // A queued write may hold the old bytes, so they are replaced and not changed.
  auto fresh = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
  const std::lock_guard lock(mutex_);
  const auto old = values_.find(&setter.table);
  if (old != values_.end() && old->second.bytes->size() > bytes.size()) {
    fresh->insert(fresh->end(), old->second.bytes->begin() + std::ssize(bytes), old->second.bytes->end());
  }
  values_[&setter.table] = {std::move(fresh), version_ + 1};
  ++version_;
}

void Constants::pass_on(const kb_kernel& setter, Constants& heir, const kb_kernel& heirs_setter) {
  const std::scoped_lock lock(mutex_, heir.mutex_);
  if (const auto value = values_.find(&setter); value != values_.end())
    heir.values_[&heirs_setter] = {value->second.bytes, ++heir.version_};
}

DeviceConstants& Constants::update(const kb_library& library, Device& device) {
  auto& copy = state_in<DeviceConstants>(&device_slots_[device.position]);
  if (copy.queued_version >= version_) return copy;
  std::unique_lock lock(mutex_);
  const std::uint64_t version = version_;
  auto write = [&copy, &library, &device, values = values_, version] { copy.write(library, device, values, version); };
  lock.unlock();
  submit_write(device, copy, version, std::move(write));
  return copy;
}

}  // namespace kbrt
