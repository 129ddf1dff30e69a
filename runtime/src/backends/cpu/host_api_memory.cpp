// The CPU's functions of CUDA's runtime API for allocating, copying and filling.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "backends/cpu/cpu_device.h"
#include "backends/cpu/host_api.h"
#include "backends/cpu/padded_memory.h"
#include "host_api/allocations.h"
#include "host_api/rules.h"
#include "memory/host_memory.h"
#include "support/process.h"

namespace kbrt::cpu::host {
namespace {

using namespace host_api;
using std::size_t;

void allocate(void** memory, size_t bytes, int kind, unsigned flags, const void* owner) {
  if (!check_allocation(memory, bytes, kind, flags)) return;
  char* padded = allocate_padded(bytes);
  add_allocation({padded, bytes, kind, &device(), owner});
  *memory = padded;
}

void give_back(const Allocation& allocation) {
  if (allocation.kind != KB_MEMORY_LOCKED) free_padded(allocation.memory, allocation.bytes);
}

void release(void* memory, int kind) {
  if (!memory && kind != KB_MEMORY_LOCKED) return;
  const std::optional<Allocation> taken = take_allocation(memory, kind);
  require(taken.has_value(), kind == KB_MEMORY_LOCKED ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
  if (taken) give_back(*taken);
}

void lock(void* memory, size_t bytes, unsigned /*flags*/, const void* owner) {
  require(memory && bytes > 0);
  const std::optional<Allocation> known = find_allocation(memory);
  require(!known || !known->owner, cudaErrorHostMemoryAlreadyRegistered);
  add_allocation({static_cast<char*>(memory), bytes, KB_MEMORY_LOCKED, &device(), owner});
}

void reset(const void* owner) {
  for (const Allocation& allocation : take_allocations(device(), owner)) give_back(allocation);
  free_arrays(owner);
}

// The variable is device memory from now on, so that its address can be copied to.
void find_variable(void** memory, size_t* bytes, const void* variable) {
  *memory = const_cast<void*>(variable);
  if (*bytes != SIZE_MAX || !find_allocation(variable))
    add_allocation(
        {static_cast<char*>(*memory), *bytes == SIZE_MAX ? 1 : *bytes, KB_MEMORY_DEVICE, &device(), nullptr});
}

void describe_pointer(kb_cuda_pointer* description, const void* memory) {
  constexpr int kNoDevice = -2;
  const std::optional<Allocation> known = find_allocation(memory);
  *description = {KB_MEMORY_UNKNOWN, kNoDevice, nullptr};
  if (known)
    *description = {known->kind == KB_MEMORY_LOCKED ? KB_MEMORY_PINNED : known->kind, 0, const_cast<void*>(memory)};
}

void measure_memory(size_t* free_bytes, size_t* all_bytes) {
  const PhysicalMemory memory = physical_memory();
  *free_bytes = memory.free_bytes;
  *all_bytes = memory.all_bytes;
}

// A GPU refuses a pointer that is not its own, such as one that was never set, or the host's in a copy the wrong way.
void check_is_on_device(const void* memory, kb_cuda_order order) {
  require(order.has_views != 0 || find_allocation(memory));
}

void copy(void* to, const void* from, size_t bytes, int direction, kb_cuda_order order) {
  constexpr size_t kWorthThreads = 1 << 20;
  if (!check_copy(to, from, bytes, direction)) return;
  if (writes_device(direction)) check_is_on_device(to, order);
  if (reads_device(direction)) check_is_on_device(from, order);
  const auto [low, high] = std::minmax({reinterpret_cast<std::uintptr_t>(to), reinterpret_cast<std::uintptr_t>(from)});
  if (bytes < kWorthThreads || high - low < bytes) {
    std::memmove(to, from, bytes);
    return;
  }
  const Extents all{1, 1, static_cast<std::int64_t>(bytes)};
  copy_in_parallel(Region::dense(static_cast<char*>(to), all, 1),
                   Region::dense(static_cast<char*>(const_cast<void*>(from)), all, 1));
}

// An array's handle is the address of its dense texels.
Region region_of(kb_cuda_place place, const size_t* size) {
  if (place.array) {
    const kb_cuda_array shape = find_array(place.array).shape;
    place.memory = place.array;
    place.pitch = shape.extents[0] * texel_bytes(shape.format);
    place.rows = shape.extents[1];
  }
  const auto number = [](size_t value) { return static_cast<std::int64_t>(value); };
  const size_t offset = (place.origin[2] * place.rows + place.origin[1]) * place.pitch + place.origin[0];
  return {static_cast<char*>(place.memory) + offset,
          {number(size[2]), number(size[1]), number(size[0])},
          {number(place.rows * place.pitch), number(place.pitch), 1}};
}

void copy_box(const kb_cuda_place* to, const kb_cuda_place* from, const size_t* size, int direction,
              kb_cuda_order order) {
  if (!check_box(*to, *from, size, direction)) return;
  if (writes_device(direction) && !to->array) check_is_on_device(to->memory, order);
  if (reads_device(direction) && !from->array) check_is_on_device(from->memory, order);
  copy_in_parallel(region_of(*to, size), region_of(*from, size));
}

void fill(void* to, size_t pitch, int byte, size_t row_bytes, size_t rows, kb_cuda_order order) {
  if (!check_fill(to, pitch, row_bytes, rows)) return;
  check_is_on_device(to, order);
  const size_t size[] = {row_bytes, rows, 1};
  fill_in_parallel(region_of({to, nullptr, {}, pitch, rows}, size), static_cast<unsigned char>(byte));
}

}  // namespace

void add_memory_functions(kb_cuda_api& table) {
  table.find_variable = with_result<find_variable>;
  table.allocate = with_result<allocate>;
  table.release = with_result<release>;
  table.lock = with_result<lock>;
  table.describe_pointer = with_result<describe_pointer>;
  table.measure_memory = with_result<measure_memory>;
  table.prefetch = [](const void*, size_t, int, void*) { return cudaSuccess; };
  table.copy = with_result<copy>;
  table.copy_box = with_result<copy_box>;
  table.fill = with_result<fill>;
  table.reset = with_result<reset>;
}

}  // namespace kbrt::cpu::host
