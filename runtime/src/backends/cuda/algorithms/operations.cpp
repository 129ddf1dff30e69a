#include "backends/cuda/algorithms/operations.h"

#include "backends/cuda/algorithms/launches.h"
#include "support/error.h"

namespace kbrt::cuda::algorithms {
namespace {

bool is_page_locked_row(const Row& row) { return row.buffer && row.buffer->kind == Buffer::Kind::page_locked; }

// Copies the first `count` elements. Either row may be in host memory.
void copy_row(GpuStream& stream, const Row& to, const Row& from, std::int64_t count) {
  if (count == 0) return;
  const auto start_of = [&](const Row& row) {
    return Region::dense(row.region.data, {1, 1, count}, row.element_size());
  };
  stream.transfer(
      {start_of(to), start_of(from), !to.device, !from.device, is_page_locked_row(to) || is_page_locked_row(from), {}});
}

// Reads the count that a compaction has left on the device, which waits for it.
std::int64_t read_count(GpuStream& stream, const Row& count) {
  std::int64_t value = 0;
  copy_row(stream, {.region = Region::dense(&value, {1, 1, 1}, sizeof value)}, count, 1);
  return value;
}

void copy_results(GpuStream& stream, const Rows& given, const Rows& used) {
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (!given[k].is_written() || used[k].region == given[k].region) continue;
    const bool is_partly_valid = given[k].use == Row::Use::filled && !given[k].device;
    copy_row(stream, given[k], used[k], is_partly_valid ? read_count(stream, used[Compact::count]) : given[k].count());
  }
}

// The kernels work on a copy of each row that is in host memory or misaligned.
void run_on_copies(GpuStream& stream, const Operation& operation) {
  Launcher launcher(stream.gpu(), stream.queue());
  Rows rows = operation.rows;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& given = operation.rows[k];
    if (given.count() == 0 || (given.device && given.region.is_aligned(given.alignment))) continue;
    rows[k].region.data = launcher.allocate(given.region.bytes());
    rows[k].device = &stream.device;
    rows[k].buffer = nullptr;
    // Only the host can wait to learn how much of a row was filled. On the device, all of it is copied back.
    if (given.use == Row::Use::filled ? given.device != nullptr : given.use != Row::Use::overwritten)
      copy_row(stream, rows[k], given, given.count());
  }
  std::visit([&](const auto& kind) { launcher.perform(kind, rows); }, operation.kind);
  try {
    copy_results(stream, operation.rows, rows);
  } catch (const Error& error) {
    if (error.status != KB_ERROR_OUT_OF_MEMORY) throw;
    throw Error(KB_ERROR_DEVICE, error.what());  // Some rows may have been written, so the call cannot be repeated.
  }
}

}  // namespace

void accept(Gpu& gpu, const Operation& operation) {
  const Gpu::Scope scope(gpu);
  load_kernels(gpu, operation);
}

void run(GpuStream& stream, const Operation& operation) {
  const Gpu::Scope scope(stream.gpu());
  stream.begin_use(operation.buffers);
  run_on_copies(stream, operation);
  stream.end_use(operation.buffers);
  stream.gpu().flush(stream.queue());
}

}  // namespace kbrt::cuda::algorithms
