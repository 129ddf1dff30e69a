// The CPU's table of CUDA's runtime API, with its functions for the device and for kernels.
#include "backends/cpu/host_api.h"

#include <kernelbind/cuda_attributes.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <utility>

#include "backends/cpu/cpu_device.h"
#include "backends/cpu/limits.h"
#include "support/process.h"
#include "support/settings.h"
#include "support/team.h"

namespace kbrt::cpu::host {
namespace {

using namespace host_api;

constexpr int kMostThreads = 1024;

void check_ordinal(int ordinal) { require(ordinal == 0, cudaErrorInvalidDevice); }

template <int Value>
void give(int* to) {
  require(to);
  *to = Value;
}

void device_attribute(int* value, int attribute, int ordinal) {
  constexpr int kMultiprocessors = 16;
#define KB_ROW(name, number, field, on_cpu) {number, on_cpu},
  constexpr std::pair<int, int> kValues[] = {KB_CUDA_ATTRIBUTES(KB_ROW)};
#undef KB_ROW
  check_ordinal(ordinal);
  const auto* found = std::ranges::find(kValues, attribute, &std::pair<int, int>::first);
  require(value && found != std::end(kValues));
  *value = attribute == kMultiprocessors ? settings().threads : found->second;
}

void describe_device(char* name, int name_bytes, char* /*uuid*/, std::size_t* memory_bytes, int ordinal) {
  check_ordinal(ordinal);
  std::snprintf(name, static_cast<std::size_t>(name_bytes), "%s", device().name.c_str());
  *memory_bytes = physical_memory().all_bytes;
}

// The sizes of the stack, of printf's buffer and of the heap. They are only kept, as the CPU has no such limits.
std::atomic<std::size_t>& limit_at(int limit) {
  static std::array<std::atomic<std::size_t>, 3> limits{1024, 1 << 20, 8 << 20};
  require(limit >= 0 && limit < std::ssize(limits), cudaErrorUnsupportedLimit);
  return limits.at(limit);
}

void get_limit(std::size_t* value, int limit) {
  require(value);
  *value = limit_at(limit);
}

void set_limit(int limit, std::size_t value) { limit_at(limit) = value; }

// By CUfunction_attribute: the most threads, three sizes of memory, the registers, two versions, a mode of the cache,
// and the most dynamic shared memory.
void kernel_attribute(int* value, int attribute, const void* kernel) {
  constexpr std::array kValues{kMostThreads, 0, 0, 0, 32, 75, 75, 0, KB_MAX_SHARED_BYTES};
  require(kernel, cudaErrorInvalidDeviceFunction);
  *value = kValues.at(attribute);
}

void set_kernel_attribute(const void* kernel, int /*attribute*/, int value) {
  require(kernel, cudaErrorInvalidDeviceFunction);
  require(value <= KB_MAX_SHARED_BYTES);
}

// A thread of the CPU runs one block at a time.
void resident_blocks(int* blocks, const void* /*kernel*/, int threads, std::size_t shared_bytes) {
  require(blocks && threads > 0);
  *blocks = threads <= kMostThreads && std::cmp_less_equal(shared_bytes, KB_MAX_SHARED_BYTES) ? 1 : 0;
}

void best_block(int* blocks, int* threads, const void* /*kernel*/, std::size_t /*shared_bytes*/, int most_threads) {
  constexpr int kUsual = 256;
  *blocks = settings().threads;
  *threads = most_threads > 0 ? std::min(most_threads, kUsual) : kUsual;
}

void run_in_parallel(std::int64_t count, void (*work)(void*, std::int64_t), void* context) {
  std::atomic<std::int64_t> next = 0;
  const auto take_part = [&](int /*seat*/) {
    for (std::int64_t number = next++; number < count; number = next++) work(context, number);
  };
  if (guarded([&] { Team::run(count, take_part); }) != KB_OK) take_part(0);
}

kb_cuda_api make_table() {
  kb_cuda_api table{};
  table.error_name = error_name;
  table.error_text = error_text;
  table.count_devices = with_result<give<1>>;
  table.get_device = with_result<give<0>>;
  table.set_device = with_result<check_ordinal>;
  table.device_attribute = with_result<device_attribute>;
  table.describe_device = with_result<describe_device>;
  table.driver_version = with_result<give<13000>>;
  table.get_limit = with_result<get_limit>;
  table.set_limit = with_result<set_limit>;
  table.synchronize_device = [] { return cudaSuccess; };
  table.launch = [](const void*, const kb_launch_config*, void**, void*) { return cudaSuccess; };
  table.kernel_attribute = with_result<kernel_attribute>;
  table.set_kernel_attribute = with_result<set_kernel_attribute>;
  table.resident_blocks = with_result<resident_blocks>;
  table.best_block = with_result<best_block>;
  table.run_in_parallel = run_in_parallel;
  add_memory_functions(table);
  add_texture_functions(table);
  add_stream_functions(table);
  return table;
}

}  // namespace

const kb_cuda_api& table() {
  static const kb_cuda_api filled = make_table();
  return filled;
}

}  // namespace kbrt::cpu::host
