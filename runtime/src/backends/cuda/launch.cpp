#include "backends/cuda/launch.h"

#include <algorithm>
#include <bit>

#include "support/error.h"
#include "support/settings.h"
#include "support/state.h"

namespace kbrt::cuda {
namespace {

constexpr int kLargestBlock = 256;
constexpr std::int64_t kLargeCall = 1 << 20;  // Indices.

std::unique_ptr<Functions> resolve(Gpu& gpu, const kb_kernel& kernel) {
  const auto unavailable = [&](const std::string& why) {
    return Error(KB_ERROR_UNAVAILABLE, gpu.name + " cannot run kernel '" + kernel.name + "': " + why);
  };
  if (!kernel.cuda) throw unavailable("its library was built without CUDA");
  auto functions = std::make_unique<Functions>();
  std::array<int, std::tuple_size_v<Functions>> resident{};
  for (int kind : {KB_CUDA_PLAIN, KB_CUDA_NARROW, KB_CUDA_PACKED, KB_CUDA_STACKED}) {
    void* function = nullptr;
    if (const char* error = kernel.cuda->resolve(kind, &function)) {
      gpu.synchronize();  // If an earlier kernel's fault is the cause, report that.
      throw unavailable(error);
    }
    if (!function) continue;
    Variant& variant = (*functions)[kind];
    variant.function = static_cast<Function>(function);
    if (kernel.kind != KB_KIND_INDEX) break;
    int blocks = 0;
    gpu.check(driver().cuOccupancyMaxPotentialBlockSize(&blocks, &variant.threads, variant.function, nullptr, 0,
                                                        kLargestBlock),
              "loading a kernel");
    resident[kind] = blocks * variant.threads;
  }
  // A large body's rows take so many registers that too few threads are left to hide its loads.
  if (resident[KB_CUDA_STACKED] * 2 < resident[KB_CUDA_NARROW]) (*functions)[KB_CUDA_STACKED] = {};
  return functions;
}

int log2_above(std::int64_t value) { return std::bit_width(static_cast<std::uint64_t>(value - 1)); }

// A block's extents, as powers of two: divisions would be a visible part of a queued call.
std::array<int, 3> block_shape(const Gpu& gpu, const Call& call, const Variant& variant, const Extents& count) {
  constexpr int kWarp = 5;
  constexpr int kDeepest = 6;
  int threads = std::bit_width(static_cast<unsigned>(variant.threads)) - 1;
  // Long threads are better spread over all multiprocessors than stacked on a few.
  while (call.has_loops() && threads > kWarp && volume(count) >> threads < gpu.multiprocessors()) --threads;

  // Threads that read their neighbours' elements share more of them in a tile than in a row.
  const bool shares = std::ranges::any_of(
      call.operands, [](const Operand& operand) { return operand.texture || (operand.used && !operand.windowed); });
  const int widest = shares ? std::max(std::min(threads, kWarp), threads - log2_above(count[0] * count[1])) : threads;
  const int columns = std::min(widest, log2_above(count[2]));
  const int rows = std::min(threads - columns, log2_above(count[1]));
  return {std::min({threads - columns - rows, log2_above(count[0]), kDeepest}), rows, columns};
}

// `box` counts threads, each of which runs `lanes` indices along each axis.
void launch_grids(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Variant& variant, const Box& box,
                  const Extents& lanes, kb_fault* fault) {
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
        gpu.check(
            driver().cuLaunchKernel(variant.function, blocks(2), blocks(1), blocks(0), 1U << block[2], 1U << block[1],
                                    1U << block[0], 0, queue, const_cast<void**>(arguments.after(&part)), nullptr),
            "launching a kernel");
      }
    }
  }
}

// Whether `lanes` adjacent elements can move in the widest words that divide them.
bool fits_words(const Operand& operand, const Arguments& arguments, const Box& box, std::int64_t lanes) {
  const int word = 1 << std::countr_zero(static_cast<std::uint64_t>(operand.region.element_size() * lanes | 16));
  return operand.windowed && arguments.window(operand, box).is_aligned(word);
}

bool are_packs_aligned(const Call& call, const Arguments& arguments, const Box& box) {
  return std::ranges::all_of(call.operands, [&](const Operand& operand) {
    return call.has(operand, KB_VIEW_SHAPE_ONLY | kReducer) ||
           fits_words(operand, arguments, box, call.kernel->cuda->lanes);
  });
}

bool can_pack(const Call& call, const Arguments& arguments, const Box& box) {
  const std::int64_t lanes = call.kernel->cuda->lanes;
  // A ragged edge takes a second launch, which only a large call earns back. The variants may fuse other products,
  // so the choice must not depend on how the call is cut into chunks.
  if (box.count[2] < lanes || (call.range[2] % lanes != 0 && volume(call.range) < kLargeCall)) return false;
  return are_packs_aligned(call, arguments, box);
}

// Fewer threads pay only if they still fill the GPU. A call in chunks is limited by the bus.
bool can_stack(const Call& call, const Arguments& arguments, const Box& box) {
  if (box.count != call.range || volume(call.range) < kLargeCall || box.count[1] < call.kernel->cuda->lanes)
    return false;
  return std::ranges::all_of(call.operands, [&](const Operand& operand) {
    return !call.has(operand, KB_VIEW_WRITTEN) || fits_words(operand, arguments, box, 1);
  });
}

bool is_narrow(const Call& call, const Arguments& arguments) {
  const auto small = [](const Extents& values) { return std::ranges::max(values) < KB_NARROW_LIMIT; };
  return small(call.range) && std::ranges::all_of(call.operands, [&](const Operand& operand) {
           const int rank = call.parameter(operand).rank;
           const Extents strides = arguments.window(operand, {}).strides;
           return small(operand.shape) && small({rank > 2 ? strides[0] : 0, rank > 1 ? strides[1] : 0, 0});
         });
}

// Lets the kernel have all the shared memory that the device allows, or says why the launch is impossible.
void make_room(Gpu& gpu, Function function, const kb_kernel& kernel, const kb_launch_config& config) {
  const Driver& api = driver();
  const auto attribute = [&](int which) {
    int value = 0;
    gpu.check(api.cuFuncGetAttribute(&value, which, function), "launching a kernel");
    return value;
  };
  const auto limit = [&](std::int64_t wanted, int most, const std::string& what) {
    if (wanted <= most) return;
    throw Error(KB_ERROR_ARGUMENT,
                std::string(kernel.name) + ": " + std::to_string(wanted) + what + " are more than its limit of " +
                    std::to_string(most) + " on " + gpu.name,
                kernel.parameter_count);
  };
  limit(std::int64_t{config.block[0]} * config.block[1] * config.block[2], attribute(kFunctionMostThreads),
        " threads a block");
  int device = 0;
  int bytes = 0;
  gpu.check(api.cuDeviceGet(&device, gpu.ordinal()), "launching a kernel");
  gpu.check(api.cuDeviceGetAttribute(&bytes, kAttributeSharedMemory, device), "launching a kernel");
  bytes -= attribute(kFunctionStaticShared);
  limit(config.shared_bytes, bytes, " bytes of dynamic shared memory");
  gpu.check(api.cuFuncSetAttribute(function, kFunctionDynamicShared, bytes), "launching a kernel");
}

}  // namespace

void launch_blocks(Gpu& gpu, Queue queue, const Call& call, const Arguments& arguments) {
  const kb_kernel& kernel = *call.kernel;
  const Function function = load_functions(gpu, kernel)[KB_CUDA_PLAIN].function;
  const kb_launch_config& config = call.config();
  // A kb_operand starts with its pointer, so it serves as one.
  const auto start = [&] {
    return driver().cuLaunchKernel(function, config.grid[0], config.grid[1], config.grid[2], config.block[0],
                                   config.block[1], config.block[2], config.shared_bytes, queue,
                                   const_cast<void**>(arguments.pointers()), nullptr);
  };
  Result result = start();
  if (result != 0 && !is_sticky(result)) {
    make_room(gpu, function, kernel, config);
    result = start();
  }
  gpu.check(result, "launching a kernel");
}

const Functions& load_functions(Gpu& gpu, const kb_kernel& kernel) {
  return state_in<Functions>(&state_of(kernel).gpu[gpu.ordinal()], [&] { return resolve(gpu, kernel); });
}

// The grid depends on the call alone, so the order of the additions is the same on every GPU.
void launch_reduction(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box,
                      std::uint64_t* wide, kb_fault* fault) {
  constexpr std::int64_t kMostBlocks = 4096;
  const Functions& functions = load_functions(gpu, *call.kernel);
  const bool packs = settings().fast_paths && !call.aliased && functions[KB_CUDA_PACKED].function &&
                     are_packs_aligned(call, arguments, box);
  const std::int64_t items =
      box.count[0] * box.count[1] * divide_up(box.count[2], packs ? call.kernel->cuda->lanes : 1);
  std::int64_t threads = KB_REDUCING_THREADS;
  while (call.has_loops() && threads > 32 && items / threads < 256) threads /= 2;
  const std::int64_t room = (kWorkspaceBytes / 8 - 1) / std::ssize(call.results);
  const std::int64_t blocks = std::min({divide_up(items, threads), kMostBlocks, room});

  // The first word counts arrivals.
  auto* words = reinterpret_cast<std::uint64_t*>(gpu.workspace(queue));
  std::uint64_t* partials = words + 1;
  for (const Operand* result : call.results) {
    void* target = wide ? static_cast<void*>(wide++) : result->region.data;
    arguments.aim(*result, {target, partials, reinterpret_cast<std::uint32_t*>(words), wide != nullptr});
    partials += blocks;
  }
  const kb_launch all{{box.origin[0], box.origin[1], box.origin[2]}, {box.count[0], box.count[1], box.count[2]}, fault};
  gpu.check(driver().cuLaunchKernel(functions[packs ? KB_CUDA_PACKED : KB_CUDA_PLAIN].function,
                                    static_cast<unsigned>(blocks), 1, 1, static_cast<unsigned>(threads), 1, 1, 0, queue,
                                    const_cast<void**>(arguments.after(&all)), nullptr),
            "launching a kernel");
}

void launch(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box, kb_fault* fault) {
  const Functions& functions = load_functions(gpu, *call.kernel);
  const bool fast = settings().fast_paths;
  const bool narrow = fast && functions[KB_CUDA_NARROW].function && is_narrow(call, arguments);
  Box rest = box;
  const auto launch_lanes = [&](int variant, int axis) {
    Extents lanes{1, 1, 1};
    lanes[axis] = call.kernel->cuda->lanes;
    Box threads = box;
    threads.count[axis] /= lanes[axis];
    launch_grids(gpu, queue, call, arguments, functions[variant], threads, lanes, fault);
    rest.origin[axis] += threads.count[axis] * lanes[axis];
    rest.count[axis] -= threads.count[axis] * lanes[axis];
  };
  // These load elements before they store any, so aliased views would not see each other's writes.
  if (fast && !call.aliased) {
    if (functions[KB_CUDA_PACKED].function && can_pack(call, arguments, box)) launch_lanes(KB_CUDA_PACKED, 2);
    if (functions[KB_CUDA_STACKED].function && narrow && can_stack(call, arguments, box))
      launch_lanes(KB_CUDA_STACKED, 1);
  }
  if (volume(rest.count) == 0) return;
  launch_grids(gpu, queue, call, arguments, functions[narrow ? KB_CUDA_NARROW : KB_CUDA_PLAIN], rest, {1, 1, 1}, fault);
}

}  // namespace kbrt::cuda
