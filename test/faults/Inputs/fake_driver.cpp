#include <cstring>
#include <utility>

#include "backends/cuda/driver.h"
#include "fake_device.h"

namespace fake {
namespace {

Device& device = *new Device;  // NOLINT(bugprone-throwing-static-initialization)
thread_local int contexts = 0;

enum Rules { kPlain, kNeedsNoContext, kReleases, kReleasesContext };

struct InvalidValue {};

void refuse_unless(bool condition) {
  if (!condition) throw InvalidValue();
}

// A release that fails has still released, as nothing could be done otherwise.
template <class Body>
int call(const char* name, Rules rules, Body body) {
  const std::lock_guard lock(device.mutex);
  require(rules == kNeedsNoContext || rules == kReleasesContext || contexts > 0, "no context is current");
  if (device.is_lost) return device.error;
  const bool fails = device.calls_to_skip-- == 0;
  try {
    if (!fails || rules == kReleases || rules == kReleasesContext) body();
  } catch (const InvalidValue&) {
    return kbrt::cuda::kInvalidValue;
  }
  if (!fails) return 0;
  device.failed = name;
  device.is_lost = device.error == kIllegalAddress || device.error == kWatchdog;
  return device.error;
}

void copy_rows(void* queue, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
               std::size_t rows) {
  device.queue_work(queue, {to, from}, bytes, [=] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, bytes);
  });
}

template <class T>
void fill(void* queue, void* to, T value, std::size_t count) {
  device.queue_work(queue, {to}, count * sizeof(T), [=] { std::fill_n(static_cast<T*>(to), count, value); });
}

}  // namespace

void fail_after(long skipped, int error) {
  const std::lock_guard lock(device.mutex);
  device.calls_to_skip = skipped;
  device.error = error;
}

const char* disarm() {
  const std::lock_guard lock(device.mutex);
  device.calls_to_skip = -1;
  return device.failed;
}

void remove_memory_pools() { device.has_pools = false; }
void set_gpu_count(int count) { device.gpu_count = count; }
void refuse_odd_pitches() { device.refuses_odd_pitches = true; }
int context_references() { return device.context_references; }

std::map<std::string, int> census() {
  const std::lock_guard lock(device.mutex);
  device.finish();
  return device.census();
}

bool has_queued_work_on_host_memory() {
  const std::lock_guard lock(device.mutex);
  const auto is_on_host = [](const auto& queue) { return queue.second->has_work_on_host(); };
  return !device.is_lost && std::ranges::any_of(device.queues, is_on_host);
}

bool has_current_context() { return contexts > 0; }

// NOLINTBEGIN(bugprone-macro-parentheses): these are parts of declarations.
#define DEFINE(name, rules, parameters, ...)         \
  extern "C" int name parameters {                   \
    return call(#name, rules, [&] { __VA_ARGS__; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace cuda = kbrt::cuda;
using std::size_t;

extern "C" int cuGetErrorName(int error, const char** name) {
  *name = error == kOutOfMemory ? "OUT_OF_MEMORY" : error == kIllegalAddress ? "ILLEGAL_ADDRESS" : "UNKNOWN";
  return 0;
}

extern "C" int cuGetErrorString(int /*error*/, const char** text) {
  *text = "an injected fault";
  return 0;
}

extern "C" int cuCtxPopCurrent_v2(void** /*context*/) {
  require(contexts-- > 0, "there is no context to pop");
  return 0;
}

// clang-format off
DEFINE(cuInit, kNeedsNoContext, (unsigned), )
DEFINE(cuDeviceGetCount, kNeedsNoContext, (int* count), *count = device.gpu_count)
DEFINE(cuDeviceGet, kNeedsNoContext, (int* handle, int), *handle = 0)
DEFINE(cuDeviceGetName, kNeedsNoContext, (char* name, int size, int), std::snprintf(name, size, "stand-in"))
DEFINE(cuDeviceGetAttribute, kNeedsNoContext, (int* value, int which, int),
       *value = which == cuda::kAttributeMemoryPools ? int{device.has_pools}
                : which == cuda::kAttributeSharedMemory ? kSharedBytesOnRequest : 100)
DEFINE(cuDeviceTotalMem_v2, kNeedsNoContext, (size_t* bytes, int), *bytes = size_t{1} << 32)
DEFINE(cuDevicePrimaryCtxRetain, kNeedsNoContext, (void** context, int),
       *context = &device; ++device.context_references)
DEFINE(cuDevicePrimaryCtxRelease_v2, kReleasesContext, (int),
       require(device.context_references-- > 0, "the context was not retained"))
DEFINE(cuCtxGetCurrent, kNeedsNoContext, (void** context), *context = contexts > 0 ? &device : nullptr)
DEFINE(cuCtxPushCurrent_v2, kNeedsNoContext, (void*), ++contexts)
DEFINE(cuCtxSynchronize, kPlain, (), device.finish())

DEFINE(cuStreamCreate, kPlain, (void** queue, unsigned),
       device.queues[*queue = device.create("stream")] = std::make_shared<Queue>())
DEFINE(cuStreamDestroy_v2, kReleases, (void* queue),
       const auto node = device.queues.extract(queue);
       device.destroy("stream", queue);
       node.mapped()->run_to(node.mapped()->end()))
DEFINE(cuStreamSynchronize, kPlain, (void* queue), device.queues.at(queue)->run_to(device.queues.at(queue)->end()))
DEFINE(cuStreamWaitEvent, kPlain, (void* queue, void* event, unsigned),
       device.queues.at(queue)->add([point = device.events.at(event)] { point.wait(); }))
DEFINE(cuEventCreate, kPlain, (void** event, unsigned), device.events[*event = device.create("event")] = {})
DEFINE(cuEventDestroy_v2, kReleases, (void* event), device.events.erase(event); device.destroy("event", event))
DEFINE(cuEventRecord, kPlain, (void* event, void* queue),
       device.events.at(event) = {device.queues.at(queue), device.queues.at(queue)->end()})
DEFINE(cuEventSynchronize, kPlain, (void* event), device.events.at(event).wait())

DEFINE(cuMemAlloc_v2, kPlain, (void** memory, size_t bytes), *memory = device.create("memory", bytes))
DEFINE(cuMemFree_v2, kReleases, (void* memory), device.finish(); device.destroy("memory", memory))
DEFINE(cuMemHostAlloc, kPlain, (void** memory, size_t bytes, unsigned), *memory = device.create("pinned", bytes))
DEFINE(cuMemFreeHost, kReleases, (void* memory), device.destroy("pinned", memory))
DEFINE(cuMemPoolCreate, kPlain, (void** pool, const void*), *pool = device.create("pool"))
DEFINE(cuMemPoolDestroy, kReleases, (void* pool), device.destroy("pool", pool))
DEFINE(cuMemPoolSetAttribute, kPlain, (void* pool, int, void*), device.check("pool", pool))
DEFINE(cuMemPoolTrimTo, kPlain, (void* pool, size_t), device.check("pool", pool))
DEFINE(cuMemAllocFromPoolAsync, kPlain, (void** memory, size_t bytes, void*, void*),
       *memory = device.create("pooled", bytes))
DEFINE(cuMemFreeAsync, kReleases, (void* memory, void* queue),
       device.queues.at(queue)->add([=] { device.destroy("pooled", memory); }))
DEFINE(cuPointerGetAttribute, kPlain, (void*, int, void*), require(false, "wrapping is left to the GPU's tests"))

DEFINE(cuMemcpyAsync, kPlain, (void* to, void* from, size_t bytes, void* queue),
       copy_rows(queue, to, 0, from, 0, bytes, 1))
DEFINE(cuMemcpy2DAsync_v2, kPlain, (const cuda::Copy2D* c, void* queue),
       refuse_unless(!device.refuses_odd_pitches || (c->to.pitch % 512 == 0 && c->from.pitch % 512 == 0));
       copy_rows(queue, c->to.device, c->to.pitch, c->from.device, c->from.pitch, c->row_bytes, c->rows))
DEFINE(cuMemcpy3DAsync_v2, kPlain, (const cuda::Copy3D* c, void* queue),
       copy_rows(queue, c->to.array ? c->to.array : c->to.device, 0, c->from.array ? c->from.array : c->from.device, 0,
                 c->row_bytes * c->rows * c->planes, 1))
DEFINE(cuMemsetD8Async, kPlain, (void* to, unsigned char byte, size_t count, void* queue), fill(queue, to, byte, count))
DEFINE(cuMemsetD32Async, kPlain, (void* to, unsigned word, size_t count, void* queue), fill(queue, to, word, count))

DEFINE(cuArray3DCreate_v2, kPlain, (void** array, const cuda::ArrayDescription* a),
       *array = device.create("array", a->columns * (a->rows + 1) * (a->planes + 1) * a->channels * 4))
DEFINE(cuArrayDestroy, kReleases, (void* array), device.destroy("array", array))
DEFINE(cuTexObjectCreate, kPlain, (void** object, const void*, const void*, const void*),
       *object = device.create("texture"))
DEFINE(cuTexObjectDestroy, kReleases, (void* object), device.destroy("texture", object))
DEFINE(cuSurfObjectCreate, kPlain, (void** object, const void*), *object = device.create("surface"))
DEFINE(cuSurfObjectDestroy, kReleases, (void* object), device.destroy("surface", object))

DEFINE(cuFuncGetAttribute, kPlain, (int* value, int which, void*),
       *value = which == cuda::kFunctionMostThreads ? kMostThreads : 0)
DEFINE(cuFuncSetAttribute, kPlain, (void* kernel, int, int bytes), device.allowed_shared_bytes[kernel] = bytes)
DEFINE(cuOccupancyMaxPotentialBlockSize, kPlain, (int* blocks, int* threads, void*, void*, size_t, int most),
       *blocks = 100; *threads = most)
DEFINE(cuLaunchKernel, kPlain,
       (Kernel kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, int shared_bytes, void* queue,
        void** parameters, void**),
       const int allowed = device.allowed_shared_bytes[reinterpret_cast<void*>(kernel)];
       refuse_unless(shared_bytes <= std::max(allowed, kSharedBytesByDefault));
       const Work work = kernel(parameters);
       device.queue_work(queue, {work.memory}, 1, work.run))
// clang-format on

}  // namespace fake
