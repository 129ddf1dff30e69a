#include "call/synced.h"

#include <algorithm>

#include "queue/submit.h"
#include "support/error.h"

namespace kbrt {
namespace {

Copy between_sides(const std::shared_ptr<Buffer>& side, const Buffer& host, bool to_host) {
  const Region here = Region::dense(host.data, {1, 1, host.bytes}, 1);
  const Region there = Region::dense(side->data, here.extents, 1);
  const bool all_on_host = side->device->is_host();
  return {to_host ? here : there, to_host ? there : here, to_host || all_on_host, !to_host || all_on_host, false,
          {{side, !to_host}}};
}

void copy_side(Stream& stream, const std::shared_ptr<Buffer>& side, const Buffer& host, bool to_host) {
  const Copy copy = between_sides(side, host, to_host);
  wait_to_run({stream, copy.buffers}, Behind::host_copies);
  const Access access(copy.buffers);
  stream.copy(copy);
}

}  // namespace

Synced::Synced(char* host, std::int64_t bytes, std::int64_t guard)
    : Buffer(nullptr, bytes, Kind::synced), guard_(guard) {
  data = host;
}

void Synced::refresh_host() {
  if (side_is_current_ && !host_is_current_) {
    copy_side(side_->device->default_stream(), side_, *this, true);
    host_is_current_ = true;
  }
}

void Synced::settle() {
  if (!side_is_current_ || host_is_current_) return;
  wait_without_reporting(side_);
  const Copy copy = between_sides(side_, *this, true);
  const Access access(copy.buffers);
  side_->device->default_stream().copy(copy);
  host_is_current_ = true;
}

void Synced::move_to(Stream& stream) {
  if (side_ && side_->device == &stream.device) return;
  refresh_host();
  side_ = stream.allocate(bytes + guard_);
  side_is_current_ = false;
}

void Synced::access(int how) {
  if (how < KB_SYNCED_READ || how > KB_SYNCED_SETTLE)
    throw Error(KB_ERROR_ARGUMENT, "'access' is not a KB_SYNCED_ value");
  const std::lock_guard lock(mutex_);
  if (how == KB_SYNCED_SETTLE) return settle();
  if (how != KB_SYNCED_DISCARD) refresh_host();
  host_is_current_ = how != KB_SYNCED_DISCARD;
  if (how != KB_SYNCED_READ) side_is_current_ = false;
}

void Synced::wait() {
  const std::lock_guard lock(mutex_);
  if (side_) kbrt::synchronize(side_);
}

void SyncedUses::add(Synced& synced, Region& region, bool needs_contents, bool written) {
  uses_.push_back({&synced, &region, needs_contents || region.bytes() < synced.bytes, written});
}

void SyncedUses::lock() {
  if (!locks_.empty()) return;
  std::ranges::sort(uses_, {}, &Use::synced);
  for (const Use& use : uses_) {
    if (locks_.empty() || locks_.back().mutex() != &use.synced->mutex_) locks_.emplace_back(use.synced->mutex_);
  }
}

Device* SyncedUses::current_device() {
  lock();
  const auto use = std::ranges::find_if(uses_, [](const Use& each) { return each.synced->side_is_current_; });
  return use == uses_.end() ? nullptr : use->synced->side_->device;
}

void SyncedUses::place(Stream* stream, Placement& placement) {
  lock();
  on_device_ = stream != nullptr;
  for (const Use& use : uses_) {
    Synced& synced = *use.synced;
    if (!stream) {
      synced.refresh_host();
      continue;
    }
    synced.move_to(*stream);
    if (use.needs_contents && synced.host_is_current_ && !synced.side_is_current_) {
      copy_side(*stream, synced.side_, synced, false);
      synced.side_is_current_ = true;
    }
    use.region->data = synced.side_->data + (use.region->data - synced.data);
    placement.keep(synced.side_, use.written);
  }
}

// Work that failed may have written a part. Then the host's side wins, if it is current.
SyncedUses::~SyncedUses() {
  for (const Use& use : uses_) {
    if (on_device_ && use.written && use.synced->host_is_current_) use.synced->side_is_current_ = false;
  }
}

void SyncedUses::commit() {
  for (const Use& use : uses_) {
    if (!use.written) continue;
    use.synced->side_is_current_ = on_device_;
    use.synced->host_is_current_ = !on_device_;
  }
}

}  // namespace kbrt
