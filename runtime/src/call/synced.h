// A synced array: host memory with a twin on a device. These are its two *sides*, and only a stale side is copied to.
#pragma once

#include <vector>

#include "call/placement.h"

namespace kbrt {

class Synced;

// How a graph uses a synced array. The steps hold addresses in `side`, so each run first makes that the array's side.
struct RecordedSide {
  std::shared_ptr<Synced> array;
  std::shared_ptr<Buffer> side;
  bool needs_contents;
  bool written;
};
using RecordedSides = std::vector<RecordedSide>;

// Adds a use that comes after the others.
void add_side(RecordedSides& sides, const RecordedSide& later);

class Synced final : public Buffer, public std::enable_shared_from_this<Synced> {
 public:
  Synced(char* host, std::int64_t bytes, std::int64_t guard);

  // Returns null for another kind of buffer.
  static Synced* from(Buffer* buffer) {
    return buffer && buffer->kind == Kind::synced ? static_cast<Synced*>(buffer) : nullptr;
  }

  // As kb_buffer_access.
  void access(int how);
  // Waits for the work on the device's side.
  void wait();

 private:
  friend class SyncedUses;

  void refresh_host();
  void settle();
  void move_to(Stream& stream);
  void upload_if_stale(Stream& stream);

  std::mutex mutex_;  // Taken before any other lock.
  std::shared_ptr<Buffer> side_;
  std::int64_t guard_;
  // If neither side is current, the contents were discarded.
  bool host_is_current_ = true;
  bool side_is_current_ = false;
};

// The synced views of one call or copy. It holds their locks once it has placed them.
class SyncedUses {
 public:
  SyncedUses() = default;
  SyncedUses(const SyncedUses&) = delete;
  SyncedUses& operator=(const SyncedUses&) = delete;
  ~SyncedUses();

  void add(Synced& synced, Region& region, bool needs_contents, bool written);
  bool empty() const { return uses_.empty(); }

  // Returns a device on which one of the arrays is current, or null.
  Device* current_device();
  // Points the regions at the sides on the stream's device, which `placement` then keeps. With no stream they stay.
  void place(Stream* stream, Placement& placement);
  // In place of `place` and `commit`, for work that a graph keeps. It copies nothing, and changes no array.
  void record(Stream& stream, Placement& placement, RecordedSides& sides);
  // In place of `add` and `place`, for a run of that graph.
  void place_as_recorded(Stream& stream, const RecordedSides& sides);
  // Records which sides the work makes stale. Call once it is queued: work that fails before that has lost nothing.
  void commit();

 private:
  struct Use {
    Synced* synced;
    Region* region;  // Null in a run of a graph.
    bool needs_contents;
    bool written;
  };

  void lock();

  std::vector<Use> uses_;
  std::vector<std::unique_lock<std::mutex>> locks_;
  bool on_device_ = false;
};

}  // namespace kbrt
