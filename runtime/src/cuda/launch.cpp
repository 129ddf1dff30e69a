#include "cuda/launch.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "cuda/tune.h"
#include "error.h"
#include "settings.h"
#include "state.h"

namespace kbrt::cuda {
namespace {

constexpr int kLargestBlock = 256;
constexpr std::int64_t kWarp = 32;

std::unique_ptr<Functions> resolve(Gpu& gpu, const kb_kernel& kernel) {
  const auto unavailable = [&](const std::string& why) {
    return Error(KB_ERROR_UNAVAILABLE, gpu.name + " cannot run kernel '" + kernel.name + "': " + why);
  };
  if (!kernel.cuda) throw unavailable("its library was built without CUDA");
  auto functions = std::make_unique<Functions>();
  for (int kind : {KB_CUDA_PLAIN, KB_CUDA_NARROW, KB_CUDA_PACKED}) {
    void* function = nullptr;
    if (const char* error = kernel.cuda->resolve(kind, &function)) {
      gpu.synchronize();  // If an earlier kernel's fault is the cause, report that.
      throw unavailable(error);
    }
    if (!function) continue;
    Variant& variant = (*functions)[kind];
    variant.function = static_cast<Function>(function);
    int blocks = 0;
    gpu.check(driver().cuOccupancyMaxPotentialBlockSize(&blocks, &variant.threads, variant.function, nullptr, 0, kLargestBlock),
              "loading a kernel");
  }
  return functions;
}

std::int64_t power_of_two_above(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value)));
}

Extents block_shape(const Gpu& gpu, const Call& call, const Variant& variant, const Extents& count) {
  auto threads = static_cast<std::int64_t>(std::bit_floor(static_cast<unsigned>(variant.threads)));
  threads = tune(9, threads);
  // Long threads are better spread over all multiprocessors than stacked on a few.
  while (call.has_loops() && threads > kWarp && volume(count) < threads * gpu.multiprocessors() * 4) threads /= 2;

  // Threads that read their neighbours' elements share more of them in a tile than in a row.
  const bool shares = !std::ranges::all_of(call.owners, [](const Operand* operand) { return operand->windowed; });
  const std::int64_t rows = power_of_two_above(count[0] * count[1]);
  const std::int64_t widest = shares ? std::max(std::min(threads, tune(10, kWarp)), threads / std::min(threads, rows)) : threads;
  Extents block{};
  block[2] = std::min(widest, power_of_two_above(count[2]));
  block[1] = std::min(threads / block[2], power_of_two_above(count[1]));
  block[0] = std::min({threads / block[2] / block[1], power_of_two_above(count[0]), std::int64_t{64}});
  return block;
}

// `box` counts threads, each of which runs `lanes` columns.
void launch_grids(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Variant& variant,
                  const Box& box, std::int64_t lanes, kb_fault* fault) {
  const Extents block = block_shape(gpu, call, variant, box.count);
  constexpr std::int64_t kMostBlocks = 65535;  // In y and z.
  const Extents most{block[0] * kMostBlocks, block[1] * kMostBlocks, std::int64_t{1} << 30};
  const auto narrow = [](std::int64_t value) { return static_cast<unsigned>(value); };
  for (std::int64_t z = 0; z < box.count[0]; z += most[0]) {
    for (std::int64_t y = 0; y < box.count[1]; y += most[1]) {
      for (std::int64_t x = 0; x < box.count[2]; x += most[2]) {
        const kb_launch part{
            {box.origin[0] + z, box.origin[1] + y, box.origin[2] + x * lanes},
            {std::min(most[0], box.count[0] - z), std::min(most[1], box.count[1] - y), std::min(most[2], box.count[2] - x)},
            fault};
        const auto blocks = [&](int axis) { return narrow(divide_up(part.count[axis], block[axis])); };
        gpu.check(driver().cuLaunchKernel(variant.function, blocks(2), blocks(1), blocks(0), narrow(block[2]),
                                          narrow(block[1]), narrow(block[0]), 0, queue,
                                          const_cast<void**>(arguments.after(&part)), nullptr),
                  "launching a kernel");
      }
    }
  }
}

bool can_pack(const Call& call, const Arguments& arguments, const Box& box) {
  const std::int64_t lanes = call.kernel->cuda->lanes;
  // Packs are loaded before any is stored, so aliased views would not see each other's writes.
  if (call.aliased || box.count[2] < lanes) return false;
  // A ragged edge takes a second launch, which only a large call earns back.
  if (box.count[2] % lanes != 0 && volume(box.count) < (1 << 20)) return false;
  return std::ranges::all_of(call.operands, [&](const Operand& operand) {
    if ((call.kernel->parameters[operand.position].flags & KB_VIEW_SHAPE_ONLY) != 0) return true;
    const std::int64_t word = std::gcd<std::int64_t>(16, operand.region.element_size() * lanes);
    return operand.windowed && arguments.window(operand, box).is_aligned(word);
  });
}

bool is_narrow(const Call& call, const Arguments& arguments) {
  const auto small = [](const Extents& values) { return std::ranges::max(values) < KB_NARROW_LIMIT; };
  return small(call.range) && std::ranges::all_of(call.operands, [&](const Operand& operand) {
           const int rank = call.kernel->parameters[operand.position].rank;
           const Extents strides = arguments.window(operand, {}).strides;
           return small(operand.shape) && small({rank > 2 ? strides[0] : 0, rank > 1 ? strides[1] : 0, 0});
         });
}

}  // namespace

const Functions& load_functions(Gpu& gpu, const kb_kernel& kernel) {
  return state_in<Functions>(&state_of(kernel).gpu[gpu.ordinal()], [&] { return resolve(gpu, kernel); });
}

void launch(Gpu& gpu, Queue queue, const Call& call, Arguments& arguments, const Box& box, kb_fault* fault) {
  const Functions& functions = load_functions(gpu, *call.kernel);
  const bool fast = settings().fast_paths;
  Box rest = box;
  if (fast && functions[KB_CUDA_PACKED].function && can_pack(call, arguments, box)) {
    const std::int64_t lanes = call.kernel->cuda->lanes;
    const std::int64_t packs = box.count[2] / lanes;
    launch_grids(gpu, queue, call, arguments, functions[KB_CUDA_PACKED],
                 {box.origin, {box.count[0], box.count[1], packs}}, lanes, fault);
    rest.origin[2] += packs * lanes;
    rest.count[2] -= packs * lanes;
    if (rest.count[2] == 0) return;
  }
  const bool narrow = tune(11, fast) && functions[KB_CUDA_NARROW].function && is_narrow(call, arguments);
  launch_grids(gpu, queue, call, arguments, functions[narrow ? KB_CUDA_NARROW : KB_CUDA_PLAIN], rest, 1, fault);
}

}  // namespace kbrt::cuda
