// The GPUs' functions of CUDA's runtime API for allocating, copying and filling. Two things make them faster than
// cudart's: device memory comes from the runtime's pool, and a large copy of ordinary memory goes through its staging
// blocks, on several threads.
#include <cstdint>

#include "backends/cuda/host_api.h"
#include "backends/cuda/modules.h"
#include "backends/cuda/transfer.h"
#include "host_api/allocations.h"
#include "host_api/rules.h"
#include "support/settings.h"

namespace kbrt::cuda::host {
namespace {

using namespace host_api;
using std::size_t;

Queue legacy_queue() { return reinterpret_cast<Queue>(kLegacyStream); }  // NOLINT(performance-no-int-to-ptr)
Queue queue_of(kb_cuda_order order) { return static_cast<Queue>(order.stream); }

// Fresh memory from cudart is zero in practice, and programs count on that. The pool's has been used before.
char* allocate_from_pool(Gpu& gpu, size_t bytes) {
  char* memory = gpu.allocate_zeroed(legacy_queue(), static_cast<std::int64_t>(bytes));
  const Result result = driver().cuStreamSynchronize(legacy_queue());  // Any stream may use it next.
  if (result != 0) gpu.free_on(legacy_queue(), memory);
  check(result);
  return memory;
}

void allocate(Gpu& gpu, void** memory, size_t bytes, int kind, unsigned flags, const void* owner) {
  if (!check_allocation(memory, bytes, kind, flags)) return;
  if (kind == KB_MEMORY_DEVICE) {
    *memory = allocate_from_pool(gpu, bytes);
  } else if (kind == KB_MEMORY_MANAGED) {
    check(gpu.try_allocating([&] { return driver().cuMemAllocManaged(memory, bytes, flags); }));
  } else {
    check(driver().cuMemHostAlloc(memory, bytes, flags));
  }
  add_allocation({static_cast<char*>(*memory), bytes, kind, &gpu, owner});
}

// This also frees what another library has allocated with cudart.
void give_to_driver(void* memory, int kind) {
  const Driver& api = driver();
  check((kind == KB_MEMORY_LOCKED   ? api.cuMemHostUnregister
         : kind == KB_MEMORY_PINNED ? api.cuMemFreeHost
                                    : api.cuMemFree)(memory));
}

void give_back(const Allocation& allocation) {
  Gpu& gpu = static_cast<Gpu&>(*allocation.device);
  const Gpu::Scope scope(gpu);
  if (allocation.kind != KB_MEMORY_DEVICE) return give_to_driver(allocation.memory, allocation.kind);
  const Result result = gpu.wait_for_context();  // As cudaFree waits for whatever may use the memory.
  gpu.free_on(legacy_queue(), allocation.memory);
  check(result);
}

void release(Gpu& /*gpu*/, void* memory, int kind) {
  if (!memory && kind != KB_MEMORY_LOCKED) return;
  if (const std::optional<Allocation> taken = take_allocation(memory, kind)) return give_back(*taken);
  // The driver would take an address inside one of the pool's blocks, or one that has gone back to the pool.
  MemoryPool pool = nullptr;
  require(kind == KB_MEMORY_LOCKED || !find_allocation(memory));
  require(kind != KB_MEMORY_DEVICE ||
          driver().cuPointerGetAttribute(static_cast<void*>(&pool), kPointerPool, memory) != 0 || !pool ||
          !gpu_of_thread().has_pool(pool));
  give_to_driver(memory, kind);
}

void lock(Gpu& gpu, void* memory, size_t bytes, unsigned flags, const void* owner) {
  require(memory && bytes > 0);
  check(driver().cuMemHostRegister(memory, bytes, flags));
  add_allocation({static_cast<char*>(memory), bytes, KB_MEMORY_LOCKED, &gpu, owner});
}

void reset(Gpu& gpu, const void* owner) {
  check(gpu.wait_for_context());
  for (const Allocation& allocation : take_allocations(gpu, owner)) give_back(allocation);
  for (const host_api::Array& array : take_arrays(gpu, owner))
    check(driver().cuArrayDestroy(static_cast<cuda::Array>(array.handle)));
}

// Returns 0 for ordinary memory. cuPointerGetAttribute would fail on that, which compute-sanitizer reports as an error.
int attribute_of(const void* memory, int attribute) {
  int answer = 0;
  void* place = &answer;
  check(driver().cuPointerGetAttributes(1, &attribute, &place, const_cast<void*>(memory)));
  return answer;
}

bool is_managed(const void* memory) { return attribute_of(memory, kPointerManaged) != 0; }

// Host code knows a __managed__ variable by its real address already.
void find_variable(Gpu& gpu, void** memory, size_t* bytes, const void* variable) {
  *memory = const_cast<void*>(variable);
  if (is_managed(variable)) return;
  const Variable found = load_variable(gpu, variable);
  *memory = found.memory;
  *bytes = found.bytes;
}

void describe_pointer(Gpu& /*gpu*/, kb_cuda_pointer* description, const void* memory) {
  constexpr int kNoDevice = -2;
  const auto read = [&](void* value, int attribute) {
    return driver().cuPointerGetAttribute(value, attribute, const_cast<void*>(memory)) == 0;
  };
  *description = {KB_MEMORY_UNKNOWN, kNoDevice, nullptr};
  if (attribute_of(memory, kPointerMemoryType) == 0 || !read(&description->kind, kPointerMemoryType)) return;
  read(&description->device, kPointerDevice);
  read(static_cast<void*>(&description->on_device), kPointerOnDevice);
  if (is_managed(memory)) description->kind = KB_MEMORY_MANAGED;
}

// The pool is trimmed first, because the driver counts its reserve as used.
void measure_memory(Gpu& gpu, size_t* free_bytes, size_t* all_bytes) {
  gpu.trim_pool();
  check(driver().cuMemGetInfo(free_bytes, all_bytes));
}

void prefetch(Gpu& /*gpu*/, const void* memory, size_t bytes, int device, void* stream) {
  check(driver().cuMemPrefetchAsync(const_cast<void*>(memory), bytes, device, static_cast<Queue>(stream)));
}

// Returns false, and does nothing, unless the copy is between our own memory on this GPU and ordinary memory.
bool copy_through_staging(Gpu& gpu, void* to, void* from, size_t bytes, int direction) {
  constexpr size_t kWorthThreads = 512 << 10;
  if (bytes < kWorthThreads || (direction != kHostToDevice && direction != kDeviceToHost) || !settings().fast_paths)
    return false;
  const bool is_upload = direction == kHostToDevice;
  const std::optional<Allocation> ours = find_allocation(is_upload ? to : from);
  if (!ours || ours->kind != KB_MEMORY_DEVICE || ours->device != &gpu ||
      attribute_of(is_upload ? from : to, kPointerMemoryType) != 0) {
    return false;
  }
  Lease lease = gpu.staging().try_acquire();
  if (!lease) return false;
  // A blocking copy follows the work of the legacy stream, and so that of every stream which is not non-blocking.
  check(driver().cuEventSynchronize(gpu.record_event(legacy_queue()).get()));
  const Extents all{1, 1, static_cast<std::int64_t>(bytes)};
  (is_upload ? upload : download)(gpu, lease, Region::dense(static_cast<char*>(to), all, 1),
                                  Region::dense(static_cast<char*>(from), all, 1));
  return true;
}

// The driver is told the direction where there is one. Left to infer it, it would take a bad device pointer for the
// host's, and crash.
void copy(Gpu& gpu, void* to, const void* from, size_t bytes, int direction, kb_cuda_order order) {
  void* source = const_cast<void*>(from);
  if (!check_copy(to, from, bytes, direction)) return;
  if (order.is_async == 0 && copy_through_staging(gpu, to, source, bytes, direction)) return;
  const auto run = [&](auto blocking, auto queued) {
    check(order.is_async != 0 ? queued(to, source, bytes, queue_of(order)) : blocking(to, source, bytes));
  };
  const Driver& api = driver();
  if (direction == kHostToDevice) return run(api.cuMemcpyHtoD, api.cuMemcpyHtoDAsync);
  if (direction == kDeviceToHost) return run(api.cuMemcpyDtoH, api.cuMemcpyDtoHAsync);
  if (direction == kDeviceToDevice) return run(api.cuMemcpyDtoD, api.cuMemcpyDtoDAsync);
  run(api.cuMemcpy, api.cuMemcpyAsync);
}

Copy3D::Side side_of(const kb_cuda_place& place, int direction, bool is_on_device) {
  const auto [x, y, z] = place.origin;
  const int type = place.array              ? kMemoryArray
                   : direction == kInferred ? kMemoryUnified
                   : is_on_device           ? kMemoryDevice
                                            : kMemoryHost;
  return {x,       y,           z,         0, type, place.memory, place.memory, static_cast<cuda::Array>(place.array),
          nullptr, place.pitch, place.rows};
}

// A single plane takes the driver's 2D copies, because only cuMemcpy2DUnaligned is sure to accept any pitch.
void copy_box(Gpu& /*gpu*/, const kb_cuda_place* to, const kb_cuda_place* from, const size_t* size, int direction,
              kb_cuda_order order) {
  if (!check_box(*to, *from, size, direction)) return;
  const Driver& api = driver();
  const Copy3D box{side_of(*from, direction, reads_device(direction)),
                   side_of(*to, direction, writes_device(direction)), size[0], size[1], size[2]};
  if (to->rows > 0 || from->rows > 0 || size[2] > 1 || box.to.z > 0 || box.from.z > 0)
    return check(order.is_async != 0 ? api.cuMemcpy3DAsync(&box, queue_of(order)) : api.cuMemcpy3D(&box));
  const auto flat = [](const Copy3D::Side& side) {
    return Copy2D::Side{side.x, side.y, side.memory_type, side.host, side.device, side.array, side.pitch};
  };
  const Copy2D rows{flat(box.from), flat(box.to), size[0], size[1]};
  check(order.is_async != 0 ? api.cuMemcpy2DAsync(&rows, queue_of(order)) : api.cuMemcpy2DUnaligned(&rows));
}

void fill(Gpu& /*gpu*/, void* to, size_t pitch, int byte, size_t row_bytes, size_t rows, kb_cuda_order order) {
  if (!check_fill(to, pitch, row_bytes, rows)) return;
  const Driver& api = driver();
  const auto value = static_cast<unsigned char>(byte);
  if (order.is_async == 0)
    return check(rows == 1 ? api.cuMemsetD8(to, value, row_bytes)
                           : api.cuMemsetD2D8(to, pitch, value, row_bytes, rows));
  check(rows == 1 ? api.cuMemsetD8Async(to, value, row_bytes, queue_of(order))
                  : api.cuMemsetD2D8Async(to, pitch, value, row_bytes, rows, queue_of(order)));
}

}  // namespace

void add_memory_functions(kb_cuda_api& table) {
  table.find_variable = on_gpu<find_variable>;
  table.allocate = on_gpu<allocate>;
  table.release = on_gpu<release>;
  table.lock = on_gpu<lock>;
  table.describe_pointer = on_gpu<describe_pointer>;
  table.measure_memory = on_gpu<measure_memory>;
  table.prefetch = on_gpu<prefetch>;
  table.copy = on_gpu<copy>;
  table.copy_box = on_gpu<copy_box>;
  table.fill = on_gpu<fill>;
  table.reset = on_gpu<reset>;
}

}  // namespace kbrt::cuda::host
