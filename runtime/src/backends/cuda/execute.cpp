#include "backends/cuda/execute.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "backends/cuda/gpu_stream.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/pipeline.h"
#include "backends/cuda/scratch_memory.h"
#include "backends/cuda/slot_layout.h"
#include "backends/cuda/transfer.h"
#include "call/host_code.h"
#include "call/reduction.h"
#include "memory/host_memory.h"
#include "support/error.h"
#include "support/settings.h"

namespace kbrt::cuda {
namespace {

// Up to this size, one thread and one slot finish before a team would have started.
constexpr std::int64_t kSmallCallBytes = 192 << 10;

class Execution {
 public:
  Execution(Gpu& gpu, GpuStream& stream, const Call& call)
      : gpu_(gpu), stream_(stream), queue_(stream.queue()), call_(call), arguments_(call), scratch_(gpu, queue_) {}

  void run() {
    if (volume(call_.range) == 0) return deliver(Partials(call_, 0));
    std::vector<const Operand*> host;
    bool must_wait = std::ranges::any_of(call_.results, &Operand::on_host);
    for (const Operand* operand : call_.owners) {
      if (is_used_in_place(*operand)) {
        must_wait = true;
      } else if (operand->on_host) {
        host.push_back(operand);
      } else if (operand->needs_repacking() || operand->poisoned) {
        repack(*operand);
      }
    }

    if (host.empty() && !must_wait) {
      launch_whole(nullptr);
    } else if (host.empty()) {
      launch_and_wait(call_.results.empty() ? Lease() : gpu_.staging().acquire());
    } else if (SlotLayout layout(host); call_.kernel->kind != Kernel::Kind::host_function && settings().fast_paths &&
                                        !call_.debug && layout.bytes(call_.range) <= kSmallCallBytes) {
      run_small(layout);
    } else {
      run_large(host);
    }

    for (const auto& [operand, copy] : temporaries_) {
      if (!operand->on_host && operand->written) copy_on_device(gpu_, queue_, operand->region, copy);
    }
    if (partials_) deliver(*partials_);
  }

 private:
  static bool is_page_locked(const Operand& operand) {
    return operand.buffer && operand.buffer->kind == Buffer::Kind::page_locked;
  }

  // Whether the kernel can work on a pinned buffer where it lies. That pays if it touches each element about once.
  bool is_used_in_place(const Operand& operand) const {
    return is_page_locked(operand) && operand.windowed && !call_.has_loops() && operand.region.is_aligned(16) &&
           !operand.needs_repacking();
  }

  void collect(const StagingSlot& slot, std::int64_t part) {
    if (partials_) std::copy_n(slot.results(), words_of(call_.results), partials_->of(part));
  }

  void expect_parts(std::int64_t count) {
    if (!call_.results.empty()) partials_.emplace(call_, count);
  }

  void deliver(const Partials& partials) {
    for (std::size_t k = 0; k < call_.results.size(); ++k) {
      const Operand& result = *call_.results[k];
      const std::vector<std::byte> value = partials.combine(k);
      if (result.on_host) {
        std::memcpy(result.region.data, value.data(), value.size());
      } else {
        fill_on_device(gpu_, queue_, result.region, value);
      }
    }
  }

  void fill(char* memory, unsigned char byte, std::int64_t bytes) {
    gpu_.check(driver().cuMemsetD8Async(memory, byte, static_cast<std::size_t>(bytes), queue_), "filling memory");
  }

  void wait(Queue queue) { gpu_.check(driver().cuStreamSynchronize(queue), "running a call"); }

  // Gives the kernel dense device memory in the operand's place. Returns whether that still needs its contents.
  bool substitute(const Operand& operand) {
    const Region copy =
        Region::dense(scratch_.allocate(operand.region.bytes()), operand.region.extents, operand.region.element_size());
    temporaries_.emplace_back(&operand, copy);
    arguments_.move(operand, copy);
    if (operand.poisoned) fill(copy.data, kPoison, copy.bytes());
    return operand.needs_contents && !operand.poisoned;
  }

  void repack(const Operand& operand) {
    if (substitute(operand)) copy_on_device(gpu_, queue_, temporaries_.back().second, operand.region);
  }

  // Launches the indices of `box`. Reducers leave their results in the slot, or with none, in the caller's views.
  void start(Queue queue, Arguments& arguments, const Box& box, const StagingSlot* slot, kb_fault* fault = nullptr) {
    if (!call_.results.empty() || call_.kernel->has_bins) {
      return launch_reduction(gpu_, queue, call_, arguments, box, slot ? slot->results() : nullptr, fault);
    }
    if (call_.is_index_kernel()) return launch_index_kernel(gpu_, queue, call_, arguments, box, fault);
    if (const kb_host_entry entry = call_.kernel->table.cuda->host)
      run_host_code(entry, call_, arguments, stream_, queue, fault);
    if (call_.is_global_kernel()) launch_global_kernel(gpu_, queue, call_, arguments);
  }

  void collect_fault() {
    kb_fault fault{};
    const DrainOnFailure drain(queue_);
    gpu_.check(driver().cuMemcpyAsync(&fault, gpu_.fault_record(queue_), sizeof fault, queue_), "running a call");
    fill(reinterpret_cast<char*>(gpu_.fault_record(queue_)), 0, sizeof fault);
    wait(queue_);
    throw_if_faulted(fault, *call_.kernel);
  }

  void launch_whole(const StagingSlot* slot) {
    const Box all{{}, call_.range};
    if (!call_.debug) return start(queue_, arguments_, all, slot);
    try {
      start(queue_, arguments_, all, slot, gpu_.fault_record(queue_));
    } catch (...) {
      collect_fault();
      throw;
    }
    collect_fault();
  }

  // Only a call with reducers needs the lease.
  void launch_and_wait(const Lease& lease) {
    const DrainOnFailure drain(queue_);
    expect_parts(1);
    launch_whole(lease ? &lease->front() : nullptr);
    wait(queue_);
    if (lease) collect(lease->front(), 0);
  }

  // Where each element is touched about once, the kernel works on the page-locked block itself: one driver call
  // in place of three. Anything else would cross the bus for every access.
  bool can_map(const SlotLayout& layout) const { return layout.all_windowed() && !call_.has_loops(); }

  void start_chunk(const SlotLayout& layout, bool mapped, const Box& box, const StagingSlot& slot, Queue queue) {
    Arguments arguments(arguments_);
    const SlotLayout::Spans spans = layout.each(box, [&](const Operand& operand, const Box& part, std::int64_t offset) {
      const std::int64_t size = operand.region.element_size();
      arguments.move(operand, Region::dense((mapped ? slot.pinned : slot.device) + offset, part.count, size),
                     part.origin);
    });
    const auto transfer = [&](char* to, char* from, SlotLayout::Span span) {
      if (mapped || span.end <= span.begin) return;
      const auto bytes = static_cast<std::size_t>(span.end - span.begin);
      gpu_.check(driver().cuMemcpyAsync(to + span.begin, from + span.begin, bytes, queue), "copying");
    };
    transfer(slot.device, slot.pinned, spans.in);
    start(queue, arguments, box, &slot);
    transfer(slot.pinned, slot.device, spans.out);
  }

  void run_small(const SlotLayout& layout) {
    const Lease lease = gpu_.staging().acquire();
    const StagingSlot& slot = lease->front();
    // With nothing on the device there is nothing to keep in order, and other threads' work need not be waited for.
    // Only an index kernel is sure to have no __device__ variables.
    const bool is_alone = call_.is_index_kernel() && layout.size() == call_.owners.size() && call_.buffers.empty();
    const Queue queue = is_alone ? slot.queue : queue_;
    const DrainOnFailure drain(queue);
    const Box all{{}, call_.range};
    expect_parts(1);
    layout.copy_in(all, {{}, all.count}, slot.pinned, copy);
    start_chunk(layout, can_map(layout), all, slot, queue);
    wait(queue);
    collect(slot, 0);
    layout.copy_out(all, {{}, all.count}, slot.pinned);
  }

  // Element-wise views stream through the slots in chunks. The others go to the device whole.
  void run_large(const std::vector<const Operand*>& host) {
    std::vector<const Operand*> streamed;
    std::vector<std::pair<Region, const Operand*>> uploads;
    std::int64_t index_bytes = 0;
    for (const Operand* operand : host) {
      if (operand->windowed && index_bytes + operand->region.element_size() <= kSlotBytes / 64) {
        streamed.push_back(operand);
        index_bytes += operand->region.element_size();
      } else if (substitute(*operand)) {
        uploads.emplace_back(temporaries_.back().second, operand);
      }
    }
    // The staging slots have streams of their own.
    if (streamed.size() < call_.owners.size() || !call_.buffers.empty()) wait(queue_);

    Lease held = gpu_.staging().acquire();
    for (const auto& [to, from] : uploads) {
      is_page_locked(*from) ? copy_page_locked(gpu_, queue_, to, from->region) : upload(gpu_, held, to, from->region);
    }
    if (streamed.empty()) {
      if (call_.results.empty()) held.reset();  // A host function's own copies need a lease; this may be the last.
      launch_and_wait(held);
      if (!held) held = gpu_.staging().acquire();
    } else {
      stream(held, SlotLayout(streamed), index_bytes);
    }
    for (const auto& [operand, copy] : temporaries_) {
      if (!operand->on_host || !operand->written) continue;
      is_page_locked(*operand) ? copy_page_locked(gpu_, queue_, operand->region, copy)
                               : download(gpu_, held, operand->region, copy);
    }
  }

  void stream(Lease& lease, const SlotLayout& layout, std::int64_t index_bytes) {
    const TransferPlan plan(volume(call_.range) * index_bytes,
                            call_.results.empty() ? TransferPlan::Purpose::kernel : TransferPlan::Purpose::reduction);
    // Whole packs, with room left in the slot to align each view.
    const std::int64_t room = std::min(plan.chunk_bytes, kSlotBytes - KB_MAX_PARAMETERS * kAlignment - kResultBytes);
    const Tiling chunks(call_.range, std::max<std::int64_t>(1, room / index_bytes / 16) * 16);
    const bool mapped = can_map(layout) && !plan.suits_copy_engines;
    expect_parts(chunks.size());
    const auto begin = [&](const Box& chunk, const StagingSlot& slot) {
      try {
        start_chunk(layout, mapped, chunk, slot, slot.queue);
      } catch (const Error& error) {
        // Other chunks may have been written, so the call cannot be repeated.
        throw Error(error.status == KB_ERROR_OUT_OF_MEMORY ? KB_ERROR_DEVICE : error.status, error.what());
      }
    };
    const auto copy_in = [&](const Box& chunk, const Box& piece, const StagingSlot& slot) {
      layout.copy_in(chunk, piece, slot.pinned, mapped ? copy : copy_for_device);
    };
    const auto finish = [&](const Box& chunk, const StagingSlot& slot) { collect(slot, chunks.position_of(chunk)); };
    const auto copy_out = [&](const Box& chunk, const Box& piece, const StagingSlot& slot) {
      layout.copy_out(chunk, piece, slot.pinned);
    };
    pipeline(gpu_, lease, chunks, plan, {copy_in, begin, finish, copy_out});
  }

  Gpu& gpu_;
  GpuStream& stream_;
  Queue queue_;
  const Call& call_;
  Arguments arguments_;
  ScratchMemory scratch_;
  std::vector<std::pair<const Operand*, Region>> temporaries_;
  std::optional<Partials> partials_;  // If the host combines or delivers the results.
};

}  // namespace

void execute(Gpu& gpu, GpuStream& stream, const Call& call) { Execution(gpu, stream, call).run(); }

}  // namespace kbrt::cuda
