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
  count(side->device->position, to_host ? Counter::bytes_to_host : Counter::bytes_to_device, host.bytes);
}

}  // namespace

void add_side(RecordedSides& sides, const RecordedSide& later) {
  const auto known = std::ranges::find(sides, later.array, &RecordedSide::array);
  if (known == sides.end()) return sides.push_back(later);
  if (known->side != later.side) {
    refuse_to_record("a graph whose synced array has moved between devices since", "record that graph again");
  }
  known->needs_contents |= later.needs_contents && !known->written;
  known->written |= later.written;
}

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
  count(side_->device->position, Counter::bytes_to_host, bytes);
  host_is_current_ = true;
}

void Synced::move_to(Stream& stream) {
  if (side_ && side_->device == &stream.device) return;
  refresh_host();
  side_ = stream.allocate(bytes + guard_);
  side_is_current_ = false;
}

void Synced::upload_if_stale(Stream& stream) {
  if (!host_is_current_ || side_is_current_) return;
  copy_side(stream, side_, *this, false);
  side_is_current_ = true;
}

void Synced::access(int how) {
  if (how < KB_SYNCED_READ || how > KB_SYNCED_SETTLE)
    throw Error(KB_ERROR_ARGUMENT, "'access' is not a KB_SYNCED_ value");
  if (how != KB_SYNCED_SETTLE) refuse_if_recording(nullptr, "the host's access to a synced array");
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
    if (use.needs_contents) synced.upload_if_stale(*stream);
    use.region->data = synced.side_->data + (use.region->data - synced.data);
    placement.keep(synced.side_, use.written);
  }
}

void SyncedUses::record(Stream& stream, Placement& placement, RecordedSides& sides) {
  lock();
  RecordedSides updated = sides;
  for (const Use& use : uses_) {
    Synced& synced = *use.synced;
    const std::shared_ptr<Synced> array = synced.shared_from_this();
    const auto known = std::ranges::find(updated, array, &RecordedSide::array);
    std::shared_ptr<Buffer> side = known != updated.end() ? known->side : synced.side_;
    if (!side || side->device != &stream.device) side = stream.allocate(synced.bytes + synced.guard_);
    if (!synced.side_) synced.side_ = side;  // So that other graphs share it.
    // One view's write does not stand in for what another view of the same work reads.
    const bool needs_contents =
        std::ranges::any_of(uses_, [&](const Use& each) { return each.synced == &synced && each.needs_contents; });
    add_side(updated, {array, side, needs_contents, use.written});
    use.region->data = side->data + (use.region->data - synced.data);
    placement.keep(side, use.written);
  }
  sides = std::move(updated);
  uses_.clear();
}

void SyncedUses::place_as_recorded(Stream& stream, const RecordedSides& sides) {
  for (const RecordedSide& use : sides) uses_.push_back({use.array.get(), nullptr, use.needs_contents, use.written});
  lock();
  for (const RecordedSide& use : sides) {
    Synced& synced = *use.array;
    if (synced.side_ != use.side) {
      synced.refresh_host();
      synced.side_ = use.side;
      synced.side_is_current_ = false;
    }
    if (use.needs_contents) synced.upload_if_stale(stream);
  }
  on_device_ = true;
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
