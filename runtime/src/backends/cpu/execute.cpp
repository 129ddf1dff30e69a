#include "backends/cpu/execute.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "backends/cpu/bin_copies.h"
#include "backends/cpu/safeguards.h"
#include "backends/cpu/shares.h"
#include "backends/cpu/timing.h"
#include "call/host_code.h"
#include "call/reduction.h"
#include "memory/host_memory.h"
#include "support/cancellation.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/team.h"

namespace kbrt::cpu {
namespace {

// A loop's vector and scalar parts may round differently, so tiles depend on the call alone, never on the cores.
std::int64_t tile_size(const Call& call) {
  constexpr std::int64_t kLargest = 8192;
  constexpr std::int64_t kMostPartials = 1 << 18;
  const std::int64_t total = volume(call.range);
  if (!call.results.empty() && total > kLargest * kMostPartials) return round_up(total / kMostPartials, kLargest);
  // A tile of bytes takes little longer than handing it out.
  if (!call.has_loops()) return call.results.empty() && total >= 1024 * kLargest ? 4 * kLargest : kLargest;
  // One index may be long: cut finely, but into whole vectors where there are enough.
  return total < 256 ? 1 : std::min(kLargest, round_up(divide_up(total, 1024), total < 4096 ? 16 : 64));
}

// What a call's tiles leave for it to combine.
struct Outcomes {
  Partials partials;
  BinCopies bins;
};

// Runs tiles for one thread. Element-wise views that are misaligned pass through its scratch memory, tile by tile.
class TileRunner {
 public:
  TileRunner(const Call& call, const Arguments& arguments, const Tiling& tiles, Outcomes& outcomes, kb_fault* fault)
      : call_(call),
        tiles_(tiles),
        partials_(outcomes.partials),
        entry_((call.aliased || !settings().fast_paths ? call.kernel->table.cpu->aliased
                                                       : call.kernel->table.cpu->distinct)[settings().isa]),
        arguments_(arguments),
        fault_(fault) {
    if (call.kernel->has_bins) outcomes.bins.lend(arguments_);
    for (const Operand* operand : call.owners) {
      if (!operand->windowed || !operand->needs_repacking()) continue;
      const std::int64_t elements = std::min(tile_size(call), volume(call.range));
      try {
        scratch_.emplace_back(operand, allocate_host(elements * operand->region.element_size()));
      } catch (const Error& error) {
        throw Error(KB_ERROR_DEVICE, error.what());  // Other threads may have written, so the call cannot be repeated.
      }
    }
  }

  void run(std::int64_t tile) {
    stop_if_cancelled();
    const Box box = tiles_[tile];
    std::uint64_t* partial = partials_.of(tile);
    for (const Operand* result : call_.results) {
      arguments_.direct_result(*result, partial, /*is_wide=*/true);
      partial += words_of(*result);
    }
    for (const auto& [operand, block] : scratch_) {
      const Region aligned = Region::dense(block.get(), box.count, operand->region.element_size());
      if (operand->needs_contents) copy(aligned, operand->region.window(box));
      arguments_.move(*operand, aligned, box.origin);
    }
    const kb_launch launch{
        {box.origin[0], box.origin[1], box.origin[2]}, {box.count[0], box.count[1], box.count[2]}, fault_};
    entry_(&launch, arguments_.pointers());
    throw_if_tile_failed(call_.kernel->name);
    for (const auto& [operand, block] : scratch_) {
      if (operand->written) copy(operand->region.window(box), arguments_.window(*operand, box));
    }
  }

 private:
  const Call& call_;
  const Tiling& tiles_;
  Partials& partials_;
  kb_cpu_entry entry_;
  Arguments arguments_;
  kb_fault* fault_;
  std::vector<std::pair<const Operand*, HostBlock>> scratch_;
};

void run_tiles(const Call& call, const Arguments& arguments, const Tiling& tiles, Outcomes& outcomes, kb_fault* fault) {
  TileRunner mine(call, arguments, tiles, outcomes, fault);
  if (tiles.size() == 1) return mine.run(0);

  // Work alone until the last call's speed, or this one's so far, shows that help would pay.
  std::atomic<float>& remembered = timings_of(*call.kernel).core_nanoseconds;
  const float tile_indices = static_cast<float>(volume(call.range)) / static_cast<float>(tiles.size());
  float tile_time = remembered.load(std::memory_order_relaxed) * tile_indices;
  const Clock::time_point start = Clock::now();
  std::int64_t done = 0;
  const auto seats_worth_filling = [&] {
    const auto left = static_cast<float>(tiles.size() - done);
    return static_cast<int>(
        std::min({left, left * tile_time / kWorthAThreadNanoseconds, static_cast<float>(settings().threads)}));
  };
  while (done < tiles.size() && seats_worth_filling() < 2) {
    mine.run(done++);
    if ((done & (done - 1)) != 0 && done % 16 != 0 && done != tiles.size()) continue;
    // A cold first tile says little about a short call.
    const float elapsed = nanoseconds_since(start);
    if (elapsed > kWorthAThreadNanoseconds || done == tiles.size()) tile_time = elapsed / static_cast<float>(done);
  }

  if (done < tiles.size()) {
    const int seats = seats_worth_filling();
    Shares shares(done, tiles.size(), seats);
    Team team(seats, [&](int seat) {
      TileRunner theirs(call, arguments, tiles, outcomes, fault);
      for (Shares::Taker taker(shares, seat); const auto tile = taker.take();) theirs.run(*tile);
    });
    team.recruit();
    const Clock::time_point recruited = Clock::now();
    std::int64_t ran = 0;
    for (Shares::Taker taker(shares, 0); const auto tile = taker.take();) {
      mine.run(*tile);
      if (++ran % 8 == 0) team.recruit();
    }
    if (ran > 0) tile_time = nanoseconds_since(recruited) / static_cast<float>(ran);
    team.finish();
  }
  remembered.store(tile_time / tile_indices, std::memory_order_relaxed);
}

void run_range(const Call& call, const Arguments& arguments, kb_fault* fault) {
  const Tiling tiles(call.range, tile_size(call));
  Outcomes outcomes{Partials(call, tiles.size()), BinCopies(call)};
  if (tiles.size() > 0) run_tiles(call, arguments, tiles, outcomes, fault);
  if (call.kernel->has_bins) outcomes.bins.add_up(arguments);
  for (std::size_t k = 0; k < call.results.size(); ++k) {
    const std::vector<std::byte> value = outcomes.partials.combine(k);
    std::memcpy(call.results[k]->region.data, value.data(), value.size());
  }
}

}  // namespace

void execute(Stream& stream, const Call& call) {
  Arguments arguments(call);
  if (volume(call.range) == 0) return run_range(call, arguments, nullptr);
  std::vector<std::pair<const Operand*, HostBlock>> repacked;
  const auto dense = [](const Operand& operand, const HostBlock& block) {
    return Region::dense(block.get(), operand.region.extents, operand.region.element_size());
  };
  for (const Operand* operand : call.owners) {
    if (operand->poisoned) fill_in_parallel(operand->region, kPoison);
    if (operand->windowed || !operand->needs_repacking()) continue;
    const Region copy = dense(*operand, repacked.emplace_back(operand, allocate_host(operand->region.bytes())).second);
    if (operand->needs_contents) copy_in_parallel(copy, operand->region);
    arguments.move(*operand, copy);
  }

  const auto run = [&](kb_fault* fault) {
    call.is_index_kernel() ? run_range(call, arguments, fault)
                           : run_host_code(call.kernel->table.cpu->host, call, arguments, stream, nullptr, fault);
  };
  if (call.debug) {
    kb_fault fault{};
    run(&fault);
    throw_if_faulted(fault, *call.kernel);
  } else {
    run(nullptr);
  }

  for (const auto& [operand, block] : repacked) {
    if (operand->written) copy_in_parallel(operand->region, dense(*operand, block));
  }
}

}  // namespace kbrt::cpu
