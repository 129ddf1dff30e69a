#include "backends/cuda/transfer.h"

#include <algorithm>
#include <cstring>

#include "backends/cuda/pipeline.h"
#include "memory/host_memory.h"

namespace kbrt::cuda {
namespace {

// The same memory as bytes, so that no element is too large for a chunk. Dense regions become one row.
std::pair<Region, Region> as_bytes(const Region& a, const Region& b) {
  const bool flat = a.is_dense() && b.is_dense();
  const auto convert = [&](const Region& region) {
    if (flat) return Region::dense(region.data, {1, 1, region.bytes()}, 1);
    return Region{region.data,
                  {region.extents[0], region.extents[1], region.row_bytes()},
                  {region.strides[0], region.strides[1], 1}};
  };
  return {convert(a), convert(b)};
}

Region staged(const Box& chunk, const StagingSlot& slot) { return Region::dense(slot.pinned, chunk.count, 1); }

// The driver may refuse any pitch that cuMemAllocPitch did not choose. The rows are then copied one by one.
void copy_rows(Gpu& gpu, Queue queue, const Copy2D& copy) {
  constexpr std::size_t kLargestPitch = 0x7FFFFFFF;
  if (copy.rows > 1 && std::max(copy.to.pitch, copy.from.pitch) <= kLargestPitch) {
    const Result result = driver().cuMemcpy2DAsync(&copy, queue);
    if (result != kInvalidValue) return gpu.check(result, "copying");
  }
  for (std::size_t row = 0; row < copy.rows; ++row) {
    char* target = static_cast<char*>(copy.to.device) + row * copy.to.pitch;
    char* source = static_cast<char*>(copy.from.device) + row * copy.from.pitch;
    gpu.check(driver().cuMemcpyAsync(target, source, copy.row_bytes, queue), "copying");
  }
}

}  // namespace

void upload(Gpu& gpu, Lease& lease, const Region& device, const Region& host) {
  const auto [to, from] = as_bytes(device, host);
  const auto copy_in = [&](const Box& chunk, const Box& piece, const StagingSlot& slot) {
    copy_for_device(staged(chunk, slot).window(piece), from.window(chunk).window(piece));
  };
  const auto start = [&](const Box& chunk, const StagingSlot& slot) {
    copy_on_device(gpu, slot.queue, to.window(chunk), staged(chunk, slot));
  };
  const TransferPlan plan(to.bytes(), TransferPlan::Purpose::copy);
  pipeline(gpu, lease, Tiling(to.extents, plan.chunk_bytes), plan, {copy_in, start, nullptr, nullptr});
}

void download(Gpu& gpu, Lease& lease, const Region& host, const Region& device) {
  const auto [to, from] = as_bytes(host, device);
  const auto start = [&](const Box& chunk, const StagingSlot& slot) {
    copy_on_device(gpu, slot.queue, staged(chunk, slot), from.window(chunk));
  };
  const auto copy_out = [&](const Box& chunk, const Box& piece, const StagingSlot& slot) {
    copy(to.window(chunk).window(piece), staged(chunk, slot).window(piece));
  };
  const TransferPlan plan(to.bytes(), TransferPlan::Purpose::copy);
  pipeline(gpu, lease, Tiling(to.extents, plan.chunk_bytes), plan, {nullptr, start, nullptr, copy_out});
}

void copy_on_device(Gpu& gpu, Queue queue, const Region& to, const Region& from) {
  const Driver& api = driver();
  const auto size = [](std::int64_t value) { return static_cast<std::size_t>(value); };
  if (to.is_dense() && from.is_dense()) {
    return gpu.check(api.cuMemcpyAsync(to.data, from.data, size(to.bytes()), queue), "copying");
  }
  // The driver copies evenly spaced rows. With one row in a plane, the planes are those.
  const int row_axis = to.extents[1] == 1 ? 0 : 1;
  const std::int64_t rows = to.extents[row_axis];
  const Tiling parts(to.extents, rows * to.extents[2]);
  for (std::int64_t part = 0; part < parts.size(); ++part) {
    char* target = to.window(parts[part]).data;
    char* source = from.window(parts[part]).data;
    copy_rows(gpu, queue,
              {{0, 0, kMemoryUnified, nullptr, source, nullptr, size(from.strides[row_axis])},
               {0, 0, kMemoryUnified, nullptr, target, nullptr, size(to.strides[row_axis])},
               size(to.row_bytes()),
               size(rows)});
  }
}

void copy_page_locked(Gpu& gpu, Queue queue, const Region& to, const Region& from) {
  const DrainOnFailure drain(queue);
  copy_on_device(gpu, queue, to, from);
  gpu.check(driver().cuStreamSynchronize(queue), "copying");
}

void fill_on_device(Gpu& gpu, Queue queue, const Region& to, std::span<const std::byte> element) {
  const Driver& api = driver();
  const Region region = to.is_dense() ? Region::dense(to.data, {1, 1, volume(to.extents)}, to.element_size()) : to;
  const auto row_bytes = static_cast<std::size_t>(region.row_bytes());
  Box done{{}, {1, 1, region.extents[2]}};
  const auto set = [&](char* first, std::span<const std::byte> pattern, std::size_t count) {
    unsigned word = 0;
    std::memcpy(&word, pattern.data(), pattern.size());
    gpu.check(pattern.size() == 1 ? api.cuMemsetD8Async(first, static_cast<unsigned char>(word), count, queue)
                                  : api.cuMemsetD32Async(first, word, count, queue),
              "filling");
  };
  if (has_period(element, 1)) {
    set(region.data, element.first(1), row_bytes);
  } else if (has_period(element, 4) && region.is_aligned(4)) {
    set(region.data, element.first(4), row_bytes / 4);
  } else {
    // Not a copy: the driver does not promise to have read pageable memory by the time that it returns.
    const std::size_t step = element.size() % 4 == 0 && region.is_aligned(4) ? 4 : 1;
    for (std::size_t at = 0; at < element.size(); at += step) set(region.data + at, element.subspan(at, step), 1);
    done.count[2] = 1;
  }
  // The runtime has no kernel for fills. So it copies the part that is filled, doubling it until the region is full.
  for (int axis = 2; axis >= 0; --axis) {
    while (done.count[axis] < region.extents[axis]) {
      Box source = done;
      source.count[axis] = std::min(done.count[axis], region.extents[axis] - done.count[axis]);
      Box target = source;
      target.origin[axis] = done.count[axis];
      copy_on_device(gpu, queue, region.window(target), region.window(source));
      done.count[axis] += source.count[axis];
    }
  }
}

}  // namespace kbrt::cuda
