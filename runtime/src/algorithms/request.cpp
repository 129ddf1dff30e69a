#include "algorithms/request.h"

#include <algorithm>

#include "call/recorder.h"
#include "call/synced.h"
#include "queue/submit.h"
#include "support/error.h"

namespace kbrt {
namespace {

std::string quoted_name(const Row& row) { return "'" + std::string(row.name) + "'"; }

// The size of a copy that would take about as long.
std::int64_t effort_of(const Operation& operation) {
  std::int64_t bytes = 0;
  for (const Row& row : operation.rows) bytes += row.region.bytes();
  const bool sorts = std::holds_alternative<Sort>(operation.kind) || std::holds_alternative<TopK>(operation.kind);
  return sorts ? std::min<std::int64_t>(bytes, INT64_MAX / 16) * 16 : bytes;
}

void refuse_unless_queued(const Rows& rows) {
  for (const Row& row : rows) {
    if (row.device || row.count() == 0 || Synced::from(row.buffer)) continue;
    refuse_to_record("an operation that waits for the host memory of " + quoted_name(row),
                     "pass a device buffer or a synced array");
  }
}

void count_operation(const Operation& operation, const Device& device) {
  if (!Access::is_held()) count(device.position, Counter::calls, 1);
  for (const Row& row : operation.rows) {
    if (row.device || device.is_host()) continue;
    if (row.use == Row::Use::read || row.use == Row::Use::updated)
      count(device.position, Counter::bytes_to_device, row.region.bytes());
    if (row.is_written()) count(device.position, Counter::bytes_to_host, row.region.bytes());
  }
}

}  // namespace

std::int64_t Request::add(const char* name, const kb_view* view, std::int64_t element_size, int alignment,
                          Row::Use use) {
  const int position = row_count_++;
  if (element_size < 1)
    throw Error(KB_ERROR_ARGUMENT, "the element size of '" + std::string(name) + "' must be positive", position);
  Row& row = operation_.rows.at(position);
  row = {name, use, Region::of(view, 1, element_size, name, position), alignment, nullptr, nullptr};
  row.buffer = placement_.keep(*view, row.region, row.is_written(), name, position);
  row.device = view->device;
  if (row.device) placement_.require(*row.device, name, position);
  return row.count();
}

void Request::require_length(bool holds, int row, const char* relation, int other) const {
  if (holds) return;
  const Rows& rows = operation_.rows;
  throw Error(KB_ERROR_ARGUMENT,
              quoted_name(rows[row]) + " has " + std::to_string(rows[row].count()) + " elements, but must have " +
                  relation + " " + quoted_name(rows[other]) + ", which has " + std::to_string(rows[other].count()),
              row);
}

void Request::require_same_length(int row, int other) const {
  require_length(operation_.rows[row].count() == operation_.rows[other].count(), row, "as many as", other);
}

void Request::check_overlaps() const {
  const bool may_be_in_place = std::holds_alternative<Scan>(operation_.kind);
  for (int position = 1; position < row_count_; ++position) {
    const Row& later = operation_.rows[position];
    for (const Row& earlier : std::span(operation_.rows).first(position)) {
      if (!overlap(earlier.region, later.region)) continue;
      const auto refuse = [&](const char* why) {
        throw Error(KB_ERROR_ARGUMENT, quoted_name(later) + " overlaps " + quoted_name(earlier) + why, position);
      };
      if (Synced::from(earlier.buffer) != Synced::from(later.buffer))
        refuse(" through a synced array, so one of them may be stale; pass the same synced array as both");
      if (may_be_in_place && earlier.region != later.region) refuse("; they may be the same view, but not partly so");
      if (!may_be_in_place && (earlier.is_written() || later.is_written())) refuse("; pass separate memory");
    }
  }
}

void Request::submit(const decltype(Operation::kind)& kind, const OperationRunner& runner) {
  operation_.kind = kind;
  check_overlaps();
  Rows& rows = operation_.rows;
  if (std::ranges::none_of(rows, [](const Row& row) { return row.is_written() && row.count() > 0; })) return;

  // With no stream or buffer, the operation runs where its data is.
  SyncedUses synced;
  for (Row& row : rows) {
    if (Synced* array = row.count() > 0 ? Synced::from(row.buffer) : nullptr)
      synced.add(*array, row.region, row.use != Row::Use::overwritten, row.is_written());
  }
  Device* named = placement_.device() ? placement_.device() : Recorder::device_for(synced);
  Device& device = named ? *named : runner.host;
  runner.accept(device, operation_);
  Stream& stream = placement_.stream_on(device);
  Recorder* recorder = Recorder::of(stream, placement_.names_stream());
  if (recorder) refuse_unless_queued(rows);
  recorder ? recorder->place(synced, placement_) : synced.place(named ? &stream : nullptr, placement_);
  for (Row& row : rows) {
    if (!Synced::from(row.buffer)) continue;
    row.device = named;
    row.buffer = nullptr;
  }
  operation_.buffers = placement_.take_buffers();
  if (recorder) {
    const auto step = [run = runner.run, kept = operation_](Stream& on) { run(on, kept); };
    return recorder->add(operation_.buffers, step, /*calls=*/1);
  }

  const Work work{stream, operation_.buffers};
  if (std::ranges::all_of(rows, [](const Row& row) { return row.device || row.count() == 0; })) {
    const auto keep = [&] { return [&stream, run = runner.run, kept = operation_] { run(stream, kept); }; };
    kbrt::submit(work, stream.would_block(effort_of(operation_)), [&] { runner.run(stream, operation_); }, keep);
  } else {
    wait_to_run(work, named ? Behind::all_work : Behind::host_copies);
    const Access access(work);
    runner.run(stream, operation_);
  }
  synced.commit();
  count_operation(operation_, device);
}

}  // namespace kbrt
