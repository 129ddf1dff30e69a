#include <cstring>
#include <utility>

#include "backends/cuda/driver.h"
#include "fake_device.h"

namespace fake {
namespace {

Device& device = *new Device;  // NOLINT(bugprone-throwing-static-initialization)
char primary_contexts[8];      // By GPU.
// The thread's stack of contexts. It has no destructor, because libraries are unloaded after those have run.
thread_local int contexts = 0;
thread_local char* context_stack[8];

int current_gpu() { return static_cast<int>(context_stack[contexts - 1] - primary_contexts); }

enum Rules { kPlain, kNeedsNoContext, kReleases, kReleasesContext };

struct Refusal {
  int error;
};

void refuse_unless(bool condition, int error = kbrt::cuda::kInvalidValue) {
  if (!condition) throw Refusal{error};
}

// A release that fails has still released, as nothing could be done otherwise.
template <class Body>
int call(const char* name, Rules rules, Body body) {
  const std::lock_guard lock(device.mutex);
  require(rules == kNeedsNoContext || rules == kReleasesContext || contexts > 0, "no context is current");
  ++device.call_count;
  if (device.is_lost) return device.error;
  const bool fails = device.calls_to_skip-- == 0;
  try {
    if (!fails || rules == kReleases || rules == kReleasesContext) body();
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
  if (!fails) return 0;
  device.failed = name;
  device.is_lost = device.error == kIllegalAddress || device.error == kWatchdog || device.error == kLaunchFailed;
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

void finish(void* queue) { device.queue_at(queue)->run_to(device.queue_at(queue)->end()); }

bool is_on_device(const void* memory) {
  const std::string kind = device.kind_at(memory);
  return kind == "memory" || kind == "pooled" || kind == "variable";
}

// The caller may reuse pageable memory as soon as the call returns.
void upload(void* queue, void* to, const void* from, std::size_t bytes) {
  refuse_unless(is_on_device(to));
  const std::string staged(static_cast<const char*>(from), bytes);
  device.queue_work(queue, {to}, bytes, [=] { staged.copy(static_cast<char*>(to), bytes); });
}

void download(void* queue, void* to, const void* from, std::size_t bytes) {
  refuse_unless(is_on_device(from));
  copy_rows(queue, to, 0, from, 0, bytes, 1);
  if (device.kind_at(to).empty()) finish(queue);
}

void copy_within(void* queue, void* to, const void* from, std::size_t bytes) {
  refuse_unless(is_on_device(to) && is_on_device(from));
  copy_rows(queue, to, 0, from, 0, bytes, 1);
}

void copy_2d(void* queue, const kbrt::cuda::Copy2D& copy) {
  const auto start = [](const kbrt::cuda::Copy2D::Side& side) {
    refuse_unless(side.memory_type != kbrt::cuda::kMemoryDevice || is_on_device(side.device));
    return side.memory_type == kbrt::cuda::kMemoryHost ? const_cast<void*>(side.host) : side.device;
  };
  copy_rows(queue, start(copy.to), copy.to.pitch, start(copy.from), copy.from.pitch, copy.row_bytes, copy.rows);
}

void* load_module(const std::string& text, unsigned count, const int* options, void** values) {
  device.offered_texts.push_back(text);
  std::map<int, void*> given;
  for (unsigned k = 0; k < count; ++k) given[options[k]] = values[k];
  for (const std::string& words : device.rejected_words) {
    if (text.find(words) == std::string::npos) continue;
    const auto room = reinterpret_cast<std::size_t>(given.at(kbrt::cuda::kJitErrorLogBytes));
    std::snprintf(static_cast<char*>(given.at(kbrt::cuda::kJitErrorLog)), room, "ptxas dislikes %s", words.c_str());
    throw Refusal{kInvalidPtx};
  }
  void* module = device.create("module");
  device.modules[module] = {text, current_gpu(), {}};
  return module;
}

Module& module_at(void* handle) {
  device.check("module", handle);
  require(device.modules.at(handle).gpu == current_gpu(), "a module is used in another GPU's context");
  return device.modules.at(handle);
}

void unload_module(void* handle) {
  for (const auto& [name, memory] : module_at(handle).variables) device.destroy("variable", memory);
  device.modules.erase(handle);
  device.destroy("module", handle);
}

Kernel find_kernel(const Module& module, const std::string& name) {
  refuse_unless(module.text.find(".entry " + name + "(") != std::string::npos, kbrt::cuda::kNotFound);
  for (const auto& [words, kernel] : device.kernels) {
    if (name.find(words) != std::string::npos) return kernel;
  }
  return [](void**) { return Work{nullptr, [] {}}; };
}

// Reads a declaration such as ".global .align 4 .u32 name;" or ".const .align 4 .b8 name[16];". Initialisers are
// ignored.
std::size_t size_of_variable(const std::string& text, const std::string& name) {
  for (std::size_t at = text.find(".align "); at != std::string::npos; at = text.find(".align ", at + 1)) {
    const std::string line = text.substr(at, text.find('\n', at) - at);
    std::size_t bits = 0;
    std::size_t count = 1;
    char declared[512] = {};
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the built-in compiler wrote these numbers.
    std::sscanf(line.c_str(), ".align %*d .%*c%zu %511[^[; ][%zu", &bits, declared, &count);
    if (name == declared) return bits / 8 * count;
  }
  throw Refusal{kbrt::cuda::kNotFound};
}

void* find_variable(Module& module, const std::string& name, std::size_t& bytes) {
  bytes = size_of_variable(module.text, name);
  void*& memory = module.variables[name];
  if (!memory) memory = std::memset(device.create("variable", bytes), 0, bytes);
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  const bool is_refused = device.most_pinned_blocks >= 0 && device.census()["pinned"] >= device.most_pinned_blocks;
  device.refused_pinned_blocks += is_refused;
  refuse_unless(!is_refused, kOutOfMemory);
  return device.create("pinned", bytes);
}

int attribute(int which) {
  if (which == kbrt::cuda::kAttributeTcc) return 0;
  if (which == kbrt::cuda::kAttributeManaged) return 1;
  if (which == kbrt::cuda::kAttributeConcurrentManaged) return int{!device.is_wddm && device.capability >= 60};
  if (which == kbrt::cuda::kAttributeMajor) return device.capability / 10;
  if (which == kbrt::cuda::kAttributeMinor) return device.capability % 10;
  if (which == kbrt::cuda::kAttributeMemoryPools) return int{device.has_pools};
  return which == kbrt::cuda::kAttributeSharedMemory ? kSharedBytesOnRequest : 100;
}

}  // namespace

void set_platform(int capability, int driver_version) {
  device.capability = capability;
  device.driver_version = driver_version;
}

void reject_ptx_with(const std::string& words) { device.rejected_words.push_back(words); }
void define_kernels(const std::string& words, Kernel kernel) { device.kernels[words] = kernel; }
std::vector<std::string> offered_texts() { return device.offered_texts; }
long call_count() { return device.call_count; }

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
void act_as_wddm() { device.is_wddm = true; }
bool has_batched_work() { return device.has_batch(); }
int waits_beside_batches() { return device.waits_beside_batches; }
void refuse_memory_pools() { device.refuses_pools = true; }
void refuse_context_waits(bool refuses) { device.refuses_context_waits = refuses; }

int limit_pinned_blocks(int count) {
  const std::lock_guard lock(device.mutex);
  device.most_pinned_blocks = count;
  return device.refused_pinned_blocks;
}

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
DEFINE(cuDeviceGet, kNeedsNoContext, (int* handle, int ordinal), *handle = ordinal)
DEFINE(cuDeviceGetName, kNeedsNoContext, (char* name, int size, int), std::snprintf(name, size, "stand-in"))
DEFINE(cuDeviceGetAttribute, kNeedsNoContext, (int* value, int which, int), *value = attribute(which))
DEFINE(cuDriverGetVersion, kNeedsNoContext, (int* version), *version = device.driver_version)
DEFINE(cuDeviceTotalMem_v2, kNeedsNoContext, (size_t* bytes, int), *bytes = size_t{1} << 32)
DEFINE(cuDevicePrimaryCtxRetain, kNeedsNoContext, (void** context, int gpu),
       *context = &primary_contexts[gpu]; ++device.context_references)
DEFINE(cuDevicePrimaryCtxRelease_v2, kReleasesContext, (int),
       require(device.context_references-- > 0, "the context was not retained"))
DEFINE(cuCtxGetCurrent, kNeedsNoContext, (void** context),
       *context = contexts > 0 ? context_stack[contexts - 1] : nullptr)
DEFINE(cuCtxPushCurrent_v2, kNeedsNoContext, (char* context), context_stack[contexts++] = context)
DEFINE(cuCtxSetCurrent, kNeedsNoContext, (char* context),
       contexts = std::max(contexts, 1); context_stack[contexts - 1] = context)
DEFINE(cuCtxGetDevice, kPlain, (int* handle), *handle = current_gpu())
DEFINE(cuCtxSynchronize, kPlain, (),
       refuse_unless(!device.refuses_context_waits, cuda::kNotWhileCapturing);
       require(!device.is_capturing(), "the context is waited for during a capture"); device.finish())

DEFINE(cuStreamCreate, kPlain, (void** queue, unsigned),
       device.queues[*queue = device.create("stream")] = std::make_shared<Queue>())
DEFINE(cuStreamCreateWithPriority, kPlain, (void** queue, unsigned, int),
       device.queues[*queue = device.create("stream")] = std::make_shared<Queue>())
DEFINE(cuStreamDestroy_v2, kReleases, (void* queue),
       const auto node = device.queues.extract(queue);
       device.destroy("stream", queue);
       node.mapped()->run_to(node.mapped()->end()))
DEFINE(cuStreamSynchronize, kPlain, (void* queue), finish(queue); device.waits_beside_batches += device.has_batch())
DEFINE(cuStreamQuery, kPlain, (void* queue),
       device.queue_at(queue)->send(); refuse_unless(device.queue_at(queue)->is_empty(), kNotReady))
DEFINE(cuStreamWaitEvent, kPlain, (void* queue, void* event, unsigned),
       device.queue_at(queue)->add([point = device.events.at(event)] { point.wait(); }))
DEFINE(cuStreamBeginCapture_v2, kPlain, (void* queue, int), device.queue_at(queue)->captured.emplace())
DEFINE(cuStreamEndCapture, kReleases, (void* queue, void** graph),
       device.graphs[*graph = device.create("graph")] = std::exchange(device.queue_at(queue)->captured, {}).value())
DEFINE(cuGraphInstantiateWithFlags, kPlain, (void** program, void* graph, unsigned long long),
       device.graphs[*program = device.create("program")] = device.graphs.at(graph))
DEFINE(cuGraphLaunch, kPlain, (void* program, void* queue),
       for (const auto& step : device.graphs.at(program)) device.queue_at(queue)->add(step))
DEFINE(cuGraphDestroy, kReleases, (void* graph), device.graphs.erase(graph); device.destroy("graph", graph))
DEFINE(cuGraphExecDestroy, kReleases, (void* program), device.graphs.erase(program); device.destroy("program", program))
DEFINE(cuEventCreate, kPlain, (void** event, unsigned), device.events[*event = device.create("event")] = {})
DEFINE(cuEventDestroy_v2, kReleases, (void* event), device.events.erase(event); device.destroy("event", event))
DEFINE(cuEventRecord, kPlain, (void* event, void* queue),
       device.events.at(event) = {device.queue_at(queue), device.queue_at(queue)->end()})
DEFINE(cuEventSynchronize, kPlain, (void* event), device.events.at(event).wait())
DEFINE(cuEventQuery, kPlain, (void* event), refuse_unless(device.events.at(event).is_done(), kNotReady))
DEFINE(cuEventElapsedTime, kPlain, (float* steps, void* start, void* end),
       refuse_unless(device.events.at(end).is_done(), kNotReady);
       *steps = static_cast<float>(device.events.at(end).position - device.events.at(start).position))

DEFINE(cuMemAlloc_v2, kPlain, (void** memory, size_t bytes),
       refuse_unless(bytes < size_t{1} << 32, kOutOfMemory); *memory = device.create("memory", bytes))
DEFINE(cuMemAllocManaged, kPlain, (void** memory, size_t bytes, unsigned), *memory = device.create("memory", bytes))
DEFINE(cuMemGetInfo_v2, kPlain, (size_t* unused, size_t* all), *unused = size_t{1} << 31; *all = size_t{1} << 32)
DEFINE(cuMemFree_v2, kReleases, (void* memory), device.finish(); device.destroy("memory", memory))
DEFINE(cuMemHostAlloc, kPlain, (void** memory, size_t bytes, unsigned), *memory = allocate_pinned(bytes))
DEFINE(cuMemFreeHost, kReleases, (void* memory), device.destroy("pinned", memory))
DEFINE(cuMemPoolCreate, kPlain, (void** pool, const void*),
       refuse_unless(!device.refuses_pools, kOutOfMemory); *pool = device.create("pool"))
DEFINE(cuMemPoolDestroy, kReleases, (void* pool), device.destroy("pool", pool))
DEFINE(cuMemPoolSetAttribute, kPlain, (void* pool, int, void*), device.check("pool", pool))
DEFINE(cuMemPoolGetAttribute, kPlain, (void* pool, int, std::int64_t* bytes), device.check("pool", pool); *bytes = 0)
DEFINE(cuMemPoolTrimTo, kPlain, (void* pool, size_t), device.check("pool", pool))
DEFINE(cuMemAllocFromPoolAsync, kPlain, (void** memory, size_t bytes, void*, void* queue),
       require(!device.queue_at(queue)->captured, "an allocation is captured");
       refuse_unless(bytes < size_t{1} << 32, kOutOfMemory); *memory = device.create("pooled", bytes))
DEFINE(cuMemFreeAsync, kReleases, (void* memory, void* queue),
       device.queue_at(queue)->add([=] { device.destroy("pooled", memory); }))
DEFINE(cuPointerGetAttribute, kPlain, (void*, int, void*), refuse_unless(false))
DEFINE(cuPointerGetAttributes, kPlain, (unsigned, int*, void** answers, void*), *static_cast<int*>(*answers) = 0)

// The GPU's tests cover these.
DEFINE(cuDeviceGetUuid_v2, kNeedsNoContext, (char* uuid, int), *uuid = 1)
DEFINE(cuCtxGetLimit, kPlain, (size_t*, int), refuse_unless(false))
DEFINE(cuCtxSetLimit, kPlain, (int, size_t), refuse_unless(false))
DEFINE(cuCtxGetStreamPriorityRange, kPlain, (int*, int*), refuse_unless(false))
DEFINE(cuMemHostRegister_v2, kPlain, (void*, size_t, unsigned), refuse_unless(false))
DEFINE(cuMemHostUnregister, kPlain, (void*), refuse_unless(false))
DEFINE(cuMemPrefetchAsync, kPlain, (void*, size_t, int, void*), refuse_unless(false))
DEFINE(cuMemcpy3D_v2, kPlain, (const void*), refuse_unless(false))
DEFINE(cuMemsetD2D8_v2, kPlain, (void*, size_t, unsigned char, size_t, size_t), refuse_unless(false))
DEFINE(cuMemsetD2D8Async, kPlain, (void*, size_t, unsigned char, size_t, size_t, void*), refuse_unless(false))

DEFINE(cuMemcpyAsync, kPlain, (void* to, void* from, size_t bytes, void* queue),
       copy_rows(queue, to, 0, from, 0, bytes, 1))
DEFINE(cuMemcpy2DAsync_v2, kPlain, (const cuda::Copy2D* c, void* queue),
       refuse_unless(!device.refuses_odd_pitches || (c->to.pitch % 512 == 0 && c->from.pitch % 512 == 0));
       copy_2d(queue, *c))
DEFINE(cuMemcpy2DUnaligned_v2, kPlain, (const cuda::Copy2D* c), copy_2d(nullptr, *c); finish(nullptr))
DEFINE(cuMemcpy, kPlain, (void* to, void* from, size_t bytes),
       copy_rows(nullptr, to, 0, from, 0, bytes, 1); finish(nullptr))
DEFINE(cuMemcpyHtoD_v2, kPlain, (void* to, void* from, size_t bytes), upload(nullptr, to, from, bytes))
DEFINE(cuMemcpyDtoH_v2, kPlain, (void* to, void* from, size_t bytes),
       download(nullptr, to, from, bytes); finish(nullptr))
DEFINE(cuMemcpyDtoD_v2, kPlain, (void* to, void* from, size_t bytes), copy_within(nullptr, to, from, bytes))
DEFINE(cuMemcpyHtoDAsync_v2, kPlain, (void* to, void* from, size_t bytes, void* queue), upload(queue, to, from, bytes))
DEFINE(cuMemcpyDtoHAsync_v2, kPlain, (void* to, void* from, size_t bytes, void* queue),
       download(queue, to, from, bytes))
DEFINE(cuMemcpyDtoDAsync_v2, kPlain, (void* to, void* from, size_t bytes, void* queue),
       copy_within(queue, to, from, bytes))
DEFINE(cuMemcpy3DAsync_v2, kPlain, (const cuda::Copy3D* c, void* queue),
       copy_rows(queue, c->to.array ? c->to.array : c->to.device, 0, c->from.array ? c->from.array : c->from.device, 0,
                 c->row_bytes * c->rows * c->planes, 1))
DEFINE(cuMemsetD8_v2, kPlain, (void* to, unsigned char byte, size_t count), fill(nullptr, to, byte, count))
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

DEFINE(cuModuleLoadDataEx, kPlain, (void** module, const char* text, unsigned count, int* options, void** values),
       *module = load_module(text, count, options, values))
DEFINE(cuModuleUnload, kReleases, (void* module), unload_module(module))
DEFINE(cuModuleGetFunction, kPlain, (Kernel* kernel, void* module, const char* name),
       *kernel = find_kernel(module_at(module), name))
DEFINE(cuModuleGetGlobal_v2, kPlain, (void** memory, size_t* bytes, void* module, const char* name),
       *memory = find_variable(module_at(module), name, *bytes))

DEFINE(cuOccupancyMaxActiveBlocksPerMultiprocessor, kPlain, (int* blocks, void*, int threads, size_t),
       *blocks = 2048 / threads)
DEFINE(cuFuncGetAttribute, kPlain, (int* value, int which, void*),
       *value = which == cuda::kFunctionMostThreads ? kMostThreads : 0)
DEFINE(cuFuncSetAttribute, kPlain, (void* kernel, int, int bytes), device.allowed_shared_bytes[kernel] = bytes)
DEFINE(cuOccupancyMaxPotentialBlockSize, kPlain, (int* blocks, int* threads, void*, void*, size_t, int most),
       *blocks = 100; *threads = most)
DEFINE(cuLaunchKernel, kPlain,
       (Kernel kernel, unsigned blocks, unsigned, unsigned, int threads, unsigned, unsigned, int shared_bytes,
        void* queue, void** parameters, void**),
       refuse_unless(blocks > 0 && threads <= 1024);
       const int allowed = device.allowed_shared_bytes[reinterpret_cast<void*>(kernel)];
       refuse_unless(shared_bytes <= std::max(allowed, kSharedBytesByDefault));
       const Work work = kernel(parameters);
       device.queue_work(queue, {work.memory}, 1, work.run))
// clang-format on

}  // namespace fake
