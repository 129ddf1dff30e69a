// The part of the CUDA driver API that the runtime uses. Declared here and loaded on first use, so that the
// runtime builds without a toolkit and loads without a driver. A test compares this with the toolkit's cuda.h.
#pragma once

#include <kernelbind/runtime.h>

#include <cstddef>
#include <string>

namespace kbrt::cuda {

using Result = int;
using Context = struct OpaqueContext*;
using Queue = struct OpaqueQueue*;  // CUstream. "Stream" is the runtime's own class, which has one of these.
using Event = struct OpaqueEvent*;
using Function = struct OpaqueFunction*;
using Module = struct OpaqueModule*;
using MemoryPool = struct OpaqueMemoryPool*;
using CapturedGraph = struct OpaqueGraph*;        // CUgraph
using GraphProgram = struct OpaqueGraphProgram*;  // CUgraphExec
using Array = struct OpaqueArray*;
using Address = void*;  // CUdeviceptr, and the texture and surface objects.

constexpr Result kInvalidValue = 1;
constexpr Result kOutOfMemory = 2;
constexpr Result kNotFound = 500;
constexpr Result kNotReady = 600;
constexpr Result kNotSupported = 801;
constexpr Result kNotWhileCapturing = 900;
constexpr int kAttributeMultiprocessors = 16;
constexpr int kAttributeTcc = 35;
constexpr int kAttributeMajor = 75;
constexpr int kAttributeMinor = 76;
constexpr int kAttributeManaged = 83;
constexpr int kAttributeConcurrentManaged = 89;
constexpr int kAttributeSharedMemory = 97;
constexpr int kAttributeMemoryPools = 115;
constexpr int kFunctionMostThreads = 0;
constexpr int kFunctionStaticShared = 1;
constexpr int kFunctionDynamicShared = 8;
constexpr int kJitErrorLog = 5;
constexpr int kJitErrorLogBytes = 6;
constexpr int kJitLineInfo = 13;
constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kEventNoTiming = 2;
constexpr unsigned kEventBlocking = 1;
constexpr unsigned kHostAllocPortable = 1;
constexpr unsigned kHostAllocMapped = 2;
constexpr std::size_t kLegacyStream = 1;
constexpr int kMemoryHost = 1;
constexpr int kMemoryDevice = 2;
constexpr int kMemoryArray = 3;
constexpr int kMemoryUnified = 4;
constexpr int kPointerMemoryType = 2;
constexpr int kPointerOnDevice = 3;
constexpr int kPointerManaged = 8;
constexpr int kPointerDevice = 9;
constexpr int kPointerRangeStart = 11;
constexpr int kPointerRangeSize = 12;
constexpr int kPointerMapped = 13;
constexpr int kPointerPool = 17;
constexpr unsigned kArraySurface = 2;
constexpr int kResourceArray = 0;
constexpr int kResourceLinear = 2;
constexpr int kResourcePitched = 3;
constexpr unsigned kReadAsInteger = 1;
constexpr unsigned kNormalizedCoordinates = 2;
constexpr unsigned kSrgb = 0x10;
constexpr int kAddressModes[] = {1, 3, 0, 2};                             // By KB_ADDRESS_*.
constexpr int kFormats[3][3] = {{1, 2, 3}, {8, 9, 10}, {0, 0x10, 0x20}};  // By KB_CHANNEL_*, and bits / 16.
constexpr int kAllocationPinned = 1;
constexpr int kLocationDevice = 1;
constexpr int kPoolReleaseThreshold = 4;
constexpr int kPoolReservedBytes = 5;
constexpr int kPoolUsedBytes = 7;
constexpr int kCaptureRelaxed = 2;

struct Copy2D {
  struct Side {
    std::size_t x;
    std::size_t y;
    int memory_type;
    const void* host;
    Address device;
    void* array;
    std::size_t pitch;
  };
  Side from;
  Side to;
  std::size_t row_bytes;
  std::size_t rows;
};

struct Copy3D {
  struct Side {
    std::size_t x;
    std::size_t y;
    std::size_t z;
    std::size_t level;
    int memory_type;
    const void* host;
    Address device;
    Array array;
    void* reserved;
    std::size_t pitch;
    std::size_t rows;
  };
  Side from;
  Side to;
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t planes;
};

struct ArrayDescription {
  std::size_t columns;
  std::size_t rows;  // Rows and planes are 0 for an axis that the array lacks.
  std::size_t planes;
  int format;
  unsigned channels;
  unsigned flags;
};

struct Resource {
  int type;
  void* memory;  // An Array or an Address. The next five fields describe the memory at an Address.
  int format;
  unsigned channels;
  std::size_t length;  // The bytes of linear memory, or the texels in a row of pitched memory.
  std::size_t rows;
  std::size_t pitch;
  int reserved[22];
  unsigned flags;
};

struct ResourceView;

struct Sampler {
  int address_modes[3];  // x, y, z
  int filter;
  unsigned flags;
  int for_mipmaps[5];
  float border[4];
  int reserved[12];
};

struct Uuid;

struct PoolProperties {
  int allocation_type;
  int handle_types;
  int location_type;
  int location;
  void* security;
  unsigned char reserved[64];
};

// X(name, suffix of the exported symbol, parameters...). Driver 470 has them all.
#define KB_CUDA_DRIVER(X)                                                                                              \
  X(cuInit, "", unsigned)                                                                                              \
  X(cuGetErrorName, "", Result, const char**)                                                                          \
  X(cuGetErrorString, "", Result, const char**)                                                                        \
  X(cuDeviceGetCount, "", int*)                                                                                        \
  X(cuDeviceGet, "", int*, int)                                                                                        \
  X(cuDeviceGetName, "", char*, int, int)                                                                              \
  X(cuDeviceGetAttribute, "", int*, int, int)                                                                          \
  X(cuDeviceTotalMem, "_v2", std::size_t*, int)                                                                        \
  X(cuDevicePrimaryCtxRetain, "", Context*, int)                                                                       \
  X(cuDevicePrimaryCtxRelease, "_v2", int)                                                                             \
  X(cuCtxGetCurrent, "", Context*)                                                                                     \
  X(cuCtxPushCurrent, "_v2", Context)                                                                                  \
  X(cuCtxPopCurrent, "_v2", Context*)                                                                                  \
  X(cuCtxSynchronize, "", void)                                                                                        \
  X(cuStreamCreate, "", Queue*, unsigned)                                                                              \
  X(cuStreamDestroy, "_v2", Queue)                                                                                     \
  X(cuStreamSynchronize, "", Queue)                                                                                    \
  X(cuStreamWaitEvent, "", Queue, Event, unsigned)                                                                     \
  X(cuStreamBeginCapture, "_v2", Queue, int)                                                                           \
  X(cuStreamEndCapture, "", Queue, CapturedGraph*)                                                                     \
  X(cuGraphInstantiateWithFlags, "", GraphProgram*, CapturedGraph, unsigned long long)                                 \
  X(cuGraphLaunch, "", GraphProgram, Queue)                                                                            \
  X(cuGraphDestroy, "", CapturedGraph)                                                                                 \
  X(cuGraphExecDestroy, "", GraphProgram)                                                                              \
  X(cuEventCreate, "", Event*, unsigned)                                                                               \
  X(cuEventDestroy, "_v2", Event)                                                                                      \
  X(cuEventRecord, "", Event, Queue)                                                                                   \
  X(cuEventSynchronize, "", Event)                                                                                     \
  X(cuMemAlloc, "_v2", Address*, std::size_t)                                                                          \
  X(cuMemFree, "_v2", Address)                                                                                         \
  X(cuMemHostAlloc, "", void**, std::size_t, unsigned)                                                                 \
  X(cuMemFreeHost, "", void*)                                                                                          \
  X(cuMemPoolCreate, "", MemoryPool*, const PoolProperties*)                                                           \
  X(cuMemPoolDestroy, "", MemoryPool)                                                                                  \
  X(cuMemPoolSetAttribute, "", MemoryPool, int, void*)                                                                 \
  X(cuMemPoolGetAttribute, "", MemoryPool, int, void*)                                                                 \
  X(cuMemPoolTrimTo, "", MemoryPool, std::size_t)                                                                      \
  X(cuMemAllocFromPoolAsync, "", Address*, std::size_t, MemoryPool, Queue)                                             \
  X(cuMemFreeAsync, "", Address, Queue)                                                                                \
  X(cuMemcpyAsync, "", Address, Address, std::size_t, Queue)                                                           \
  X(cuMemcpy2DAsync, "_v2", const Copy2D*, Queue)                                                                      \
  X(cuMemsetD8Async, "", Address, unsigned char, std::size_t, Queue)                                                   \
  X(cuMemsetD32Async, "", Address, unsigned, std::size_t, Queue)                                                       \
  X(cuMemcpy3DAsync, "_v2", const Copy3D*, Queue)                                                                      \
  X(cuPointerGetAttribute, "", void*, int, Address)                                                                    \
  X(cuPointerGetAttributes, "", unsigned, int*, void**, Address)                                                       \
  X(cuArray3DCreate, "_v2", Array*, const ArrayDescription*)                                                           \
  X(cuArrayDestroy, "", Array)                                                                                         \
  X(cuTexObjectCreate, "", Address*, const Resource*, const Sampler*, const ResourceView*)                             \
  X(cuTexObjectDestroy, "", Address)                                                                                   \
  X(cuSurfObjectCreate, "", Address*, const Resource*)                                                                 \
  X(cuSurfObjectDestroy, "", Address)                                                                                  \
  X(cuFuncGetAttribute, "", int*, int, Function)                                                                       \
  X(cuFuncSetAttribute, "", Function, int, int)                                                                        \
  X(cuOccupancyMaxPotentialBlockSize, "", int*, int*, Function, std::size_t(KB_CALL*)(int), std::size_t, int)          \
  X(cuDriverGetVersion, "", int*)                                                                                      \
  X(cuCtxSetCurrent, "", Context)                                                                                      \
  X(cuCtxGetDevice, "", int*)                                                                                          \
  X(cuModuleLoadDataEx, "", Module*, const void*, unsigned, int*, void**)                                              \
  X(cuModuleUnload, "", Module)                                                                                        \
  X(cuModuleGetFunction, "", Function*, Module, const char*)                                                           \
  X(cuModuleGetGlobal, "_v2", Address*, std::size_t*, Module, const char*)                                             \
  X(cuStreamQuery, "", Queue)                                                                                          \
  X(cuEventQuery, "", Event)                                                                                           \
  X(cuEventElapsedTime, "", float*, Event, Event)                                                                      \
  X(cuDeviceGetUuid, "_v2", Uuid*, int)                                                                                \
  X(cuCtxGetLimit, "", std::size_t*, int)                                                                              \
  X(cuCtxSetLimit, "", int, std::size_t)                                                                               \
  X(cuCtxGetStreamPriorityRange, "", int*, int*)                                                                       \
  X(cuStreamCreateWithPriority, "", Queue*, unsigned, int)                                                             \
  X(cuMemHostRegister, "_v2", void*, std::size_t, unsigned)                                                            \
  X(cuMemHostUnregister, "", void*)                                                                                    \
  X(cuMemPrefetchAsync, "", Address, std::size_t, int, Queue)                                                          \
  X(cuMemcpy3D, "_v2", const Copy3D*)                                                                                  \
  X(cuMemsetD2D8, "_v2", Address, std::size_t, unsigned char, std::size_t, std::size_t)                                \
  X(cuMemsetD2D8Async, "", Address, std::size_t, unsigned char, std::size_t, std::size_t, Queue)                       \
  X(cuMemAllocManaged, "", Address*, std::size_t, unsigned)                                                            \
  X(cuMemGetInfo, "_v2", std::size_t*, std::size_t*)                                                                   \
  X(cuMemcpy, "", Address, Address, std::size_t)                                                                       \
  X(cuMemcpyHtoD, "_v2", Address, const void*, std::size_t)                                                            \
  X(cuMemcpyDtoH, "_v2", void*, Address, std::size_t)                                                                  \
  X(cuMemcpyDtoD, "_v2", Address, Address, std::size_t)                                                                \
  X(cuMemcpyHtoDAsync, "_v2", Address, const void*, std::size_t, Queue)                                                \
  X(cuMemcpyDtoHAsync, "_v2", void*, Address, std::size_t, Queue)                                                      \
  X(cuMemcpyDtoDAsync, "_v2", Address, Address, std::size_t, Queue)                                                    \
  X(cuMemcpy2DUnaligned, "_v2", const Copy2D*)                                                                         \
  X(cuMemsetD8, "_v2", Address, unsigned char, std::size_t)                                                            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int*, Function, int, std::size_t)                                 \
  X(cuLaunchKernel, "", Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Queue, void**, \
    void**)

struct Driver {
#define KB_DECLARE(name, suffix, ...) Result(KB_CALL* name)(__VA_ARGS__) = nullptr;
  KB_CUDA_DRIVER(KB_DECLARE)
#undef KB_DECLARE

  // Why the functions cannot be called; empty if they can.
  std::string why_unusable;
  Result start_result = 0;  // What cuInit returned, if it was called.

  std::string describe(Result result) const;
};

// Loads and initialises the driver at the first call.
const Driver& driver();

// Whether every later call in the process fails too.
bool is_sticky(Result result);
// Returns what the user can do about a sticky error, or null.
const char* advice_for(Result result, bool is_under_wddm);

}  // namespace kbrt::cuda
