#include "backends/cuda/host_memory_calls.h"

#include "backends/cuda/host_errors.h"
#include "backends/cuda/modules.h"

namespace kbrt::cuda::host {
namespace {

// cudaMemcpyKind.
enum Kind { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice, kInferred };

bool is_kind(int kind) { return kind >= kHostToHost && kind <= kInferred; }
Queue queue_of(kb_cuda_order order) { return static_cast<Queue>(order.stream); }

// Returns null unless the variable has those bytes.
char* part_of(Variable variable, std::size_t offset, std::size_t bytes) {
  return offset <= variable.bytes && bytes <= variable.bytes - offset ? variable.memory + offset : nullptr;
}

Copy2D::Side side_of(const void* memory, std::size_t pitch, int kind, bool is_on_host) {
  if (is_on_host) return {0, 0, kMemoryHost, memory, nullptr, nullptr, pitch};
  return {0, 0, kind == kInferred ? kMemoryUnified : kMemoryDevice, nullptr, const_cast<void*>(memory), nullptr, pitch};
}

}  // namespace

Result allocate(Gpu& gpu, void** memory, std::size_t bytes) {
  if (!memory) return cudaErrorInvalidValue;
  *memory = nullptr;
  return bytes == 0 ? cudaSuccess : gpu.try_allocating([&] { return driver().cuMemAlloc(memory, bytes); });
}

Result allocate_rows(Gpu& gpu, void** memory, std::size_t* pitch, std::size_t row_bytes, std::size_t rows) {
  constexpr unsigned kWidestAccess = 16;
  if (!memory || !pitch) return cudaErrorInvalidValue;
  *memory = nullptr;
  *pitch = 0;
  if (row_bytes == 0 || rows == 0) return cudaSuccess;
  return gpu.try_allocating([&] { return driver().cuMemAllocPitch(memory, pitch, row_bytes, rows, kWidestAccess); });
}

Result release(Gpu& /*gpu*/, void* memory) { return memory ? driver().cuMemFree(memory) : cudaSuccess; }

Result allocate_pinned(Gpu& /*gpu*/, void** memory, std::size_t bytes, unsigned flags) {
  if (!memory) return cudaErrorInvalidValue;
  *memory = nullptr;
  return bytes == 0 ? cudaSuccess : driver().cuMemHostAlloc(memory, bytes, flags);
}

Result release_pinned(Gpu& /*gpu*/, void* memory) { return memory ? driver().cuMemFreeHost(memory) : cudaSuccess; }

// The driver is told the direction where there is one. Left to infer it, it would take a bad device pointer for the
// host's, and crash.
Result copy(Gpu& /*gpu*/, void* to, const void* from, std::size_t bytes, int kind, kb_cuda_order order) {
  if (!is_kind(kind)) return cudaErrorInvalidMemcpyDirection;
  if (bytes == 0) return cudaSuccess;
  if (!to || !from) return cudaErrorInvalidValue;
  const auto run = [&](auto blocking, auto queued) {
    void* source = const_cast<void*>(from);
    return order.is_async ? queued(to, source, bytes, queue_of(order)) : blocking(to, source, bytes);
  };
  const Driver& api = driver();
  if (kind == kHostToDevice) return run(api.cuMemcpyHtoD, api.cuMemcpyHtoDAsync);
  if (kind == kDeviceToHost) return run(api.cuMemcpyDtoH, api.cuMemcpyDtoHAsync);
  if (kind == kDeviceToDevice) return run(api.cuMemcpyDtoD, api.cuMemcpyDtoDAsync);
  return run(api.cuMemcpy, api.cuMemcpyAsync);
}

Result copy_rows(Gpu& /*gpu*/, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t row_bytes, std::size_t rows, int kind, kb_cuda_order order) {
  if (!is_kind(kind)) return cudaErrorInvalidMemcpyDirection;
  if (row_bytes == 0 || rows == 0) return cudaSuccess;
  if (row_bytes > to_pitch || row_bytes > from_pitch) return cudaErrorInvalidPitchValue;
  if (!to || !from) return cudaErrorInvalidValue;
  const Copy2D copy{side_of(from, from_pitch, kind, kind == kHostToHost || kind == kHostToDevice),
                    side_of(to, to_pitch, kind, kind == kHostToHost || kind == kDeviceToHost), row_bytes, rows};
  return order.is_async ? driver().cuMemcpy2DAsync(&copy, queue_of(order)) : driver().cuMemcpy2DUnaligned(&copy);
}

Result fill(Gpu& /*gpu*/, void* to, int byte, std::size_t bytes, kb_cuda_order order) {
  if (bytes == 0) return cudaSuccess;
  const auto value = static_cast<unsigned char>(byte);
  return order.is_async ? driver().cuMemsetD8Async(to, value, bytes, queue_of(order))
                        : driver().cuMemsetD8(to, value, bytes);
}

Result find_variable(Gpu& gpu, void** memory, std::size_t* bytes, const void* variable) {
  if (!memory || !bytes) return cudaErrorInvalidValue;
  const Variable found = load_variable(gpu, variable);
  *memory = found.memory;
  *bytes = found.bytes;
  return cudaSuccess;
}

Result write_variable(Gpu& gpu, const void* variable, const void* from, std::size_t bytes, std::size_t offset, int kind,
                      kb_cuda_order order) {
  if (kind == kHostToHost || kind == kDeviceToHost) return cudaErrorInvalidMemcpyDirection;
  return copy(gpu, part_of(load_variable(gpu, variable), offset, bytes), from, bytes, kind, order);
}

Result read_variable(Gpu& gpu, void* to, const void* variable, std::size_t bytes, std::size_t offset, int kind,
                     kb_cuda_order order) {
  if (kind == kHostToHost || kind == kHostToDevice) return cudaErrorInvalidMemcpyDirection;
  return copy(gpu, to, part_of(load_variable(gpu, variable), offset, bytes), bytes, kind, order);
}

}  // namespace kbrt::cuda::host
