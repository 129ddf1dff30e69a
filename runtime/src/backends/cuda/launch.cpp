#include "backends/cuda/launch.h"

#include <algorithm>
#include <bit>

#include "backends/cuda/functions.h"
#include "call/reduction.h"
#include "support/settings.h"

namespace kbrt::cuda {
namespace {

constexpr std::int64_t kLargeCall = 1 << 20;  // Indices.

// Returns the block's extents as exponents of two.
std::array<int, 3> block_shape(const Gpu& gpu, const Call& call, const Variant& variant, const Extents& count) {
  constexpr int kWarp = 5;
  int threads = std::bit_width(static_cast<unsigned>(variant.threads)) - 1;
  // Long threads are better spread over all multiprocessors than stacked on a few.
  while (call.has_loops() && threads > kWarp && volume(count) >> threads < gpu.multiprocessors()) --threads;
  const bool reads_neighbours = std::ranges::any_of(call.operands, [](const Operand& operand) {
    return operand.texture || (operand.used && !operand.follows_range);
  });
  const auto [planes, rows, columns] = kb::detail::block_for(count[0], count[1], count[2], reads_neighbours, threads);
  return {planes, rows, columns};
}

// `box` counts threads, each of which runs `lanes` indices along each axis.
template <class Visit>
void each_grid(Gpu& gpu, const Call& call, const Variant& variant, const Box& box, const Extents& lanes,
               kb_fault* fault, const Visit& visit) {
  const std::array<int, 3> block = block_shape(gpu, call, variant, box.count);
  constexpr std::int64_t kMostBlocks = 65535;  // In y and z.
  const Extents most{kMostBlocks << block[0], kMostBlocks << block[1], std::int64_t{1} << 30};
  for (std::int64_t z = 0; z < box.count[0]; z += most[0]) {
    for (std::int64_t y = 0; y < box.count[1]; y += most[1]) {
      for (std::int64_t x = 0; x < box.count[2]; x += most[2]) {
        const kb_launch part{{box.origin[0] + z, box.origin[1] + y * lanes[1], box.origin[2] + x * lanes[2]},
                             {std::min(most[0], box.count[0] - z), std::min(most[1], box.count[1] - y),
                              std::min(most[2], box.count[2] - x)},
                             fault};
        const auto blocks = [&](int axis) { return static_cast<unsigned>((part.count[axis] - 1) >> block[axis]) + 1; };
        visit(PlannedLaunch{variant.function,
                            {{blocks(2), blocks(1), blocks(0)}, {1U << block[2], 1U << block[1], 1U << block[0]}, 0},
                            part});
      }
    }
  }
}

// The widest word, of up to 16 bytes, that divides `lanes` elements.
int widest_word(const Operand& operand, std::int64_t lanes) {
  return 1 << std::countr_zero(static_cast<std::uint64_t>(operand.region.element_size() * lanes | 16));
}

// Whether `lanes` adjacent elements can move in the widest words that divide them.
bool fits_words(const Operand& operand, const Arguments& arguments, const Box& box, std::int64_t lanes) {
  return operand.follows_range && arguments.window(operand, box).is_aligned(widest_word(operand, lanes));
}

bool are_packs_aligned(const Call& call, const Arguments& arguments, const Box& box, int lanes) {
  return std::ranges::all_of(call.operands, [&](const Operand& operand) {
    return operand.use().is_shape_only || operand.is_result() || operand.is_bins() ||
           fits_words(operand, arguments, box, lanes);
  });
}

bool can_pack(const Call& call, const Arguments& arguments, const Box& box, int lanes) {
  // The columns that are left over take a second launch, which pays only in a large call. The variants may round
  // differently, so the choice must not depend on how the call is cut into chunks.
  if (box.count[2] < lanes || (call.range[2] % lanes != 0 && volume(call.range) < kLargeCall)) return false;
  return are_packs_aligned(call, arguments, box, lanes);
}

// Fewer threads pay only if they still fill the GPU. A call in chunks is limited by the bus.
bool can_stack(const Call& call, const Arguments& arguments, const Box& box, int lanes) {
  if (box.count != call.range || volume(call.range) < kLargeCall || box.count[1] < lanes) return false;
  return std::ranges::all_of(call.operands, [&](const Operand& operand) {
    return !operand.use().is_written || fits_words(operand, arguments, box, 1);
  });
}

bool is_narrow(const Call& call, const Arguments& arguments) {
  const auto small = [](const Extents& values) { return std::ranges::max(values) < KB_NARROW_LIMIT; };
  return small(call.range) && std::ranges::all_of(call.operands, [&](const Operand& operand) {
           const int rank = operand.parameter->rank;
           const Region start = arguments.window(operand, {});
           if (call.kernel->is_from_csharp && !start.is_aligned(widest_word(operand, 1))) return false;
           const Extents strides = start.strides;
           return small(operand.shape) && small({rank > 2 ? strides[0] : 0, rank > 1 ? strides[1] : 0, 0});
         });
}

// Gives the bins that fit their copies in a block's shared memory, and returns the bytes that those take. A few bins
// get several copies, so that the lanes of a warp seldom meet at one.
std::int64_t share_bins(const Call& call, Arguments& arguments) {
  constexpr std::int64_t kMostBytes = 32 << 10;
  constexpr std::int64_t kBytesOfSeveral = 8 << 10;
  std::int64_t used = 0;
  for (const Operand& operand : call.operands) {
    if (!operand.is_bins()) continue;
    const std::int64_t bytes = round_up(operand.region.bytes(), 8);
    std::int32_t copies = bytes <= kMostBytes - used ? 1 : 0;
    while (copies > 0 && copies < 32 && 2 * bytes * copies <= std::min(kBytesOfSeveral, kMostBytes - used)) copies *= 2;
    arguments.direct_bins(operand, nullptr, static_cast<std::int32_t>(used), copies);
    used += bytes * copies;
  }
  return used;
}

template <class Visit>
void each_launch(Gpu& gpu, const Call& call, const Arguments& arguments, const Box& box, kb_fault* fault,
                 const Visit& visit) {
  const Functions& functions = functions_of(gpu, *call.kernel);
  const bool fast = settings().fast_paths;
  const bool narrow = fast && functions[KB_CUDA_NARROW].function && is_narrow(call, arguments);
  Box rest = box;
  const auto launch_lanes = [&](int variant, int axis) {
    Extents lanes{1, 1, 1};
    lanes[axis] = functions.lanes;
    Box threads = box;
    threads.count[axis] /= lanes[axis];
    each_grid(gpu, call, functions[variant], threads, lanes, fault, visit);
    rest.origin[axis] += threads.count[axis] * lanes[axis];
    rest.count[axis] -= threads.count[axis] * lanes[axis];
  };
  // These load elements before they store any, so aliased views would not see each other's writes.
  if (fast && !call.aliased) {
    if (functions[KB_CUDA_PACKED].function && can_pack(call, arguments, box, functions.lanes))
      launch_lanes(KB_CUDA_PACKED, 2);
    if (functions[KB_CUDA_STACKED].function && narrow && can_stack(call, arguments, box, functions.lanes))
      launch_lanes(KB_CUDA_STACKED, 1);
  }
  if (volume(rest.count) == 0) return;
  each_grid(gpu, call, functions[narrow ? KB_CUDA_NARROW : KB_CUDA_PLAIN], rest, {1, 1, 1}, fault, visit);
}

// A __global__ kernel for start_with_opt_in, in the driver's API.
struct DriverKernel {
  Gpu& gpu;
  const Kernel& kernel;
  const Functions& functions;

  static bool may_be_refusal(Result result) { return result != 0 && !is_sticky(result); }
  LaunchLimits limits() const { return functions.limits; }
  void allow_shared_bytes(int bytes) const {
    gpu.check(driver().cuFuncSetAttribute(functions[KB_CUDA_PLAIN].function, kFunctionDynamicShared, bytes),
              "launching a kernel");
  }
  [[noreturn]] void refuse(const char* why) const {
    throw Error(KB_ERROR_ARGUMENT, std::string(kernel.name) + ": " + why, kernel.parameter_count());
  }
};

}  // namespace

void launch_global_kernel(Gpu& gpu, Queue queue, const Call& call, const Arguments& arguments) {
  const Functions& functions = functions_of(gpu, *call.kernel);
  const kb_launch_config& config = call.config();
  // A kb_operand starts with its pointer, so it serves as one.
  const auto start = [&] {
    return driver().cuLaunchKernel(functions[KB_CUDA_PLAIN].function, config.grid[0], config.grid[1], config.grid[2],
                                   config.block[0], config.block[1], config.block[2], config.shared_bytes, queue,
                                   const_cast<void**>(arguments.pointers()), nullptr);
  };
  gpu.check(kb::detail::start_with_opt_in(DriverKernel{gpu, *call.kernel, functions}, config, start),
            "launching a kernel");
}

// The grid depends on the call alone, so the order of the additions is the same on every GPU.
void launch_reduction(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                      std::uint64_t* wide, kb_fault* fault) {
  constexpr std::int64_t kMostBlocks = 4096;
  const Functions& functions = functions_of(gpu, *call.kernel);
  const bool packs = settings().fast_paths && !call.aliased && functions[KB_CUDA_PACKED].function &&
                     are_packs_aligned(call, arguments, box, functions.lanes);
  const std::int64_t items = box.count[0] * box.count[1] * divide_up(box.count[2], packs ? functions.lanes : 1);
  std::int64_t threads = KB_REDUCING_THREADS;
  while (call.has_loops() && threads > 32 && items / threads < 256) threads /= 2;
  const std::int64_t shared_bytes = share_bins(call, arguments);
  const std::int64_t room = (kWorkspaceBytes / 8 - 1) / std::max(1, words_of(call.results));
  // Each block ends by adding its copies of bins to the caller's.
  const std::int64_t blocks = std::min({divide_up(items, threads), shared_bytes > 0 ? 1024 : kMostBlocks, room});

  // The first word counts arrivals.
  auto* words = call.results.empty() ? nullptr : reinterpret_cast<std::uint64_t*>(gpu.workspace(queue));
  std::int64_t before = 0;
  for (const Operand* result : call.results) {
    arguments.direct_result(*result, wide ? static_cast<void*>(wide + before) : result->region.data, wide != nullptr,
                            words + 1 + before * blocks, reinterpret_cast<std::uint32_t*>(words));
    before += words_of(*result);
  }
  const kb_launch all{{box.origin[0], box.origin[1], box.origin[2]}, {box.count[0], box.count[1], box.count[2]}, fault};
  gpu.check(
      driver().cuLaunchKernel(functions[packs ? KB_CUDA_PACKED : KB_CUDA_PLAIN].function, static_cast<unsigned>(blocks),
                              1, 1, static_cast<unsigned>(threads), 1, 1, static_cast<unsigned>(shared_bytes), queue,
                              const_cast<void**>(arguments.after(&all)), nullptr),
      "launching a kernel");
}

void launch_index_kernel(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                         kb_fault* fault) {
  each_launch(gpu, call, arguments, box, fault, [&](const PlannedLaunch& grid) {
    start_kernel(gpu, queue, grid.function, grid.config, arguments.after(&grid.part));
  });
}

std::vector<PlannedLaunch> plan_launches(Gpu& gpu, const Call& call, const Arguments& arguments) {
  std::vector<PlannedLaunch> grids;
  each_launch(gpu, call, arguments, {{}, call.range}, nullptr,
              [&](const PlannedLaunch& grid) { grids.push_back(grid); });
  return grids;
}

}  // namespace kbrt::cuda
