// The part of the CUDA driver API that the runtime uses. Declared here and loaded on first use, so that the
// runtime builds without a toolkit and loads without a driver. A test compares this with the toolkit's cuda.h.
#pragma once

#include <kernelbind/runtime.h>

#include <cstddef>
#include <string>

namespace kbrt::cuda {

using Result = int;
using Context = struct OpaqueContext*;
using Queue = struct OpaqueQueue*;  // CUstream
using Event = struct OpaqueEvent*;
using Function = struct OpaqueFunction*;
using MemoryPool = struct OpaqueMemoryPool*;
using Address = void*;  // CUdeviceptr

constexpr Result kOutOfMemory = 2;
constexpr int kAttributeMultiprocessors = 16;
constexpr int kAttributeSharedMemory = 97;
constexpr int kAttributeMemoryPools = 115;
constexpr int kFunctionMostThreads = 0;
constexpr int kFunctionStaticShared = 1;
constexpr int kFunctionDynamicShared = 8;
constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kEventNoTiming = 2;
constexpr unsigned kHostAllocMapped = 2;
constexpr std::size_t kLegacyStream = 1;
constexpr int kMemoryUnified = 4;
constexpr int kAllocationPinned = 1;
constexpr int kLocationDevice = 1;
constexpr int kPoolReleaseThreshold = 4;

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

struct PoolProperties {
  int allocation_type;
  int handle_types;
  int location_type;
  int location;
  void* security;
  unsigned char reserved[64];
};

// X(name, suffix of the exported symbol, parameters...)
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
  X(cuCtxGetCurrent, "", Context*)                                                                                     \
  X(cuCtxPushCurrent, "_v2", Context)                                                                                  \
  X(cuCtxPopCurrent, "_v2", Context*)                                                                                  \
  X(cuCtxSynchronize, "", void)                                                                                        \
  X(cuStreamCreate, "", Queue*, unsigned)                                                                              \
  X(cuStreamDestroy, "_v2", Queue)                                                                                     \
  X(cuStreamSynchronize, "", Queue)                                                                                    \
  X(cuStreamWaitEvent, "", Queue, Event, unsigned)                                                                     \
  X(cuEventCreate, "", Event*, unsigned)                                                                               \
  X(cuEventDestroy, "_v2", Event)                                                                                      \
  X(cuEventRecord, "", Event, Queue)                                                                                   \
  X(cuMemAlloc, "_v2", Address*, std::size_t)                                                                          \
  X(cuMemFree, "_v2", Address)                                                                                         \
  X(cuMemHostAlloc, "", void**, std::size_t, unsigned)                                                                 \
  X(cuMemFreeHost, "", void*)                                                                                          \
  X(cuMemPoolCreate, "", MemoryPool*, const PoolProperties*)                                                           \
  X(cuMemPoolSetAttribute, "", MemoryPool, int, void*)                                                                 \
  X(cuMemPoolTrimTo, "", MemoryPool, std::size_t)                                                                      \
  X(cuMemAllocFromPoolAsync, "", Address*, std::size_t, MemoryPool, Queue)                                             \
  X(cuMemFreeAsync, "", Address, Queue)                                                                                \
  X(cuMemcpyAsync, "", Address, Address, std::size_t, Queue)                                                           \
  X(cuMemcpy2DAsync, "_v2", const Copy2D*, Queue)                                                                      \
  X(cuMemsetD8Async, "", Address, unsigned char, std::size_t, Queue)                                                   \
  X(cuFuncGetAttribute, "", int*, int, Function)                                                                       \
  X(cuFuncSetAttribute, "", Function, int, int)                                                                        \
  X(cuOccupancyMaxPotentialBlockSize, "", int*, int*, Function, std::size_t(KB_CALL*)(int), std::size_t, int)          \
  X(cuLaunchKernel, "", Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Queue, void**, \
    void**)

struct Driver {
#define KB_DECLARE(name, suffix, ...) Result(KB_CALL* name)(__VA_ARGS__) = nullptr;
  KB_CUDA_DRIVER(KB_DECLARE)
#undef KB_DECLARE

  // Why the functions cannot be called; empty if they can.
  std::string why_unusable;

  std::string describe(Result result) const;
};

// Loaded and initialised.
const Driver& driver();

// Whether every later call in the process fails too.
bool is_sticky(Result result);

}  // namespace kbrt::cuda
