// The runtime declares the CUDA driver's API itself. The declarations must agree with the toolkit's.
// REQUIRES: nvcc
// RUN: %nvcc -std=c++20 -I%{root}/runtime/include -I%{root}/runtime/src -Werror all-warnings -cudart none \
// RUN:   %s %{root}/runtime/src/backends/cuda/driver.cpp -ldl -o %t
// RUN: %t

#include <cuda.h>

#include <cstddef>
#include <cstdio>
#include <string_view>
#include <type_traits>

#include "backends/cuda/driver.h"

namespace ours = kbrt::cuda;

static_assert(ours::kInvalidValue == CUDA_ERROR_INVALID_VALUE);
static_assert(ours::kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(ours::kAttributeMultiprocessors == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(ours::kNotFound == CUDA_ERROR_NOT_FOUND);
static_assert(ours::kNotSupported == CUDA_ERROR_NOT_SUPPORTED);
static_assert(ours::kAttributeTcc == CU_DEVICE_ATTRIBUTE_TCC_DRIVER);
static_assert(ours::kAttributeManaged == CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
static_assert(ours::kAttributeConcurrentManaged == CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
static_assert(ours::kAttributeMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(ours::kAttributeMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(ours::kJitErrorLog == CU_JIT_ERROR_LOG_BUFFER);
static_assert(ours::kJitErrorLogBytes == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
static_assert(ours::kJitLineInfo == CU_JIT_GENERATE_LINE_INFO);
static_assert(ours::kMemoryHost == CU_MEMORYTYPE_HOST && ours::kMemoryDevice == CU_MEMORYTYPE_DEVICE);
static_assert(ours::kAttributeMemoryPools == CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
static_assert(ours::kAttributeSharedMemory == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
static_assert(ours::kFunctionMostThreads == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(ours::kFunctionStaticShared == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
static_assert(ours::kFunctionDynamicShared == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
static_assert(ours::kStreamNonBlocking == CU_STREAM_NON_BLOCKING);
static_assert(ours::kEventNoTiming == CU_EVENT_DISABLE_TIMING);
static_assert(ours::kHostAllocMapped == CU_MEMHOSTALLOC_DEVICEMAP);
static_assert(ours::kMemoryUnified == CU_MEMORYTYPE_UNIFIED);
static_assert(ours::kAllocationPinned == CU_MEM_ALLOCATION_TYPE_PINNED);
static_assert(ours::kLocationDevice == CU_MEM_LOCATION_TYPE_DEVICE);
static_assert(ours::kPoolReleaseThreshold == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
static_assert(ours::kPoolReservedBytes == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
static_assert(ours::kPoolUsedBytes == CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
static_assert(ours::kCaptureRelaxed == CU_STREAM_CAPTURE_MODE_RELAXED);
static_assert(ours::kNotReady == CUDA_ERROR_NOT_READY);
static_assert(ours::kNotWhileCapturing == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
static_assert(ours::kEventBlocking == CU_EVENT_BLOCKING_SYNC);
static_assert(ours::kHostAllocPortable == CU_MEMHOSTALLOC_PORTABLE);
static_assert(ours::kMemoryArray == CU_MEMORYTYPE_ARRAY);
static_assert(ours::kPointerDevice == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(ours::kPointerRangeStart == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
static_assert(ours::kPointerMapped == CU_POINTER_ATTRIBUTE_MAPPED);
static_assert(ours::kPointerRangeSize == CU_POINTER_ATTRIBUTE_RANGE_SIZE);
static_assert(ours::kPointerMemoryType == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
static_assert(ours::kPointerOnDevice == CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
static_assert(ours::kPointerManaged == CU_POINTER_ATTRIBUTE_IS_MANAGED);
static_assert(ours::kPointerPool == CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE);
static_assert(ours::kResourcePitched == CU_RESOURCE_TYPE_PITCH2D && ours::kSrgb == CU_TRSF_SRGB);
static_assert(ours::kArraySurface == CUDA_ARRAY3D_SURFACE_LDST);
static_assert(ours::kResourceArray == CU_RESOURCE_TYPE_ARRAY && ours::kResourceLinear == CU_RESOURCE_TYPE_LINEAR);
static_assert(ours::kReadAsInteger == CU_TRSF_READ_AS_INTEGER);
static_assert(ours::kNormalizedCoordinates == CU_TRSF_NORMALIZED_COORDINATES);
static_assert(int{KB_FILTER_POINT} == CU_TR_FILTER_MODE_POINT && int{KB_FILTER_LINEAR} == CU_TR_FILTER_MODE_LINEAR);
static_assert(ours::kAddressModes[KB_ADDRESS_CLAMP] == CU_TR_ADDRESS_MODE_CLAMP);
static_assert(ours::kAddressModes[KB_ADDRESS_BORDER] == CU_TR_ADDRESS_MODE_BORDER);
static_assert(ours::kAddressModes[KB_ADDRESS_WRAP] == CU_TR_ADDRESS_MODE_WRAP);
static_assert(ours::kAddressModes[KB_ADDRESS_MIRROR] == CU_TR_ADDRESS_MODE_MIRROR);
static_assert(ours::kFormats[KB_CHANNEL_UNSIGNED][0] == CU_AD_FORMAT_UNSIGNED_INT8);
static_assert(ours::kFormats[KB_CHANNEL_SIGNED][1] == CU_AD_FORMAT_SIGNED_INT16);
static_assert(ours::kFormats[KB_CHANNEL_FLOAT][2] == CU_AD_FORMAT_FLOAT);

// NOLINTBEGIN(bugprone-*): these macros take names, and measure pointers on purpose.
#define SAME_FIELD(Ours, field, Theirs, their_field)                     \
  static_assert(offsetof(Ours, field) == offsetof(Theirs, their_field)); \
  static_assert(sizeof(Ours{}.field) == sizeof(Theirs{}.their_field))

#define SAME_SIDE(side, prefix)                                                  \
  SAME_FIELD(ours::Copy2D, side.x, CUDA_MEMCPY2D, prefix##XInBytes);             \
  SAME_FIELD(ours::Copy2D, side.y, CUDA_MEMCPY2D, prefix##Y);                    \
  SAME_FIELD(ours::Copy2D, side.memory_type, CUDA_MEMCPY2D, prefix##MemoryType); \
  SAME_FIELD(ours::Copy2D, side.host, CUDA_MEMCPY2D, prefix##Host);              \
  SAME_FIELD(ours::Copy2D, side.device, CUDA_MEMCPY2D, prefix##Device);          \
  SAME_FIELD(ours::Copy2D, side.array, CUDA_MEMCPY2D, prefix##Array);            \
  SAME_FIELD(ours::Copy2D, side.pitch, CUDA_MEMCPY2D, prefix##Pitch)

static_assert(sizeof(ours::Copy2D) == sizeof(CUDA_MEMCPY2D));
SAME_SIDE(from, src);
SAME_SIDE(to, dst);
SAME_FIELD(ours::Copy2D, row_bytes, CUDA_MEMCPY2D, WidthInBytes);
SAME_FIELD(ours::Copy2D, rows, CUDA_MEMCPY2D, Height);

static_assert(sizeof(ours::PoolProperties) == sizeof(CUmemPoolProps));
SAME_FIELD(ours::PoolProperties, allocation_type, CUmemPoolProps, allocType);
SAME_FIELD(ours::PoolProperties, handle_types, CUmemPoolProps, handleTypes);
SAME_FIELD(ours::PoolProperties, location_type, CUmemPoolProps, location.type);
SAME_FIELD(ours::PoolProperties, location, CUmemPoolProps, location.id);
SAME_FIELD(ours::PoolProperties, security, CUmemPoolProps, win32SecurityAttributes);

static_assert(sizeof(ours::Copy3D) == sizeof(CUDA_MEMCPY3D));
SAME_FIELD(ours::Copy3D, from.memory_type, CUDA_MEMCPY3D, srcMemoryType);
SAME_FIELD(ours::Copy3D, from.device, CUDA_MEMCPY3D, srcDevice);
SAME_FIELD(ours::Copy3D, from.rows, CUDA_MEMCPY3D, srcHeight);
SAME_FIELD(ours::Copy3D, to.array, CUDA_MEMCPY3D, dstArray);
SAME_FIELD(ours::Copy3D, to.pitch, CUDA_MEMCPY3D, dstPitch);
SAME_FIELD(ours::Copy3D, row_bytes, CUDA_MEMCPY3D, WidthInBytes);
SAME_FIELD(ours::Copy3D, planes, CUDA_MEMCPY3D, Depth);

static_assert(sizeof(ours::ArrayDescription) == sizeof(CUDA_ARRAY3D_DESCRIPTOR));
SAME_FIELD(ours::ArrayDescription, planes, CUDA_ARRAY3D_DESCRIPTOR, Depth);
SAME_FIELD(ours::ArrayDescription, channels, CUDA_ARRAY3D_DESCRIPTOR, NumChannels);

static_assert(sizeof(ours::Resource) == sizeof(CUDA_RESOURCE_DESC));
SAME_FIELD(ours::Resource, memory, CUDA_RESOURCE_DESC, res.array.hArray);
SAME_FIELD(ours::Resource, memory, CUDA_RESOURCE_DESC, res.linear.devPtr);
SAME_FIELD(ours::Resource, channels, CUDA_RESOURCE_DESC, res.linear.numChannels);
SAME_FIELD(ours::Resource, length, CUDA_RESOURCE_DESC, res.linear.sizeInBytes);
SAME_FIELD(ours::Resource, length, CUDA_RESOURCE_DESC, res.pitch2D.width);
SAME_FIELD(ours::Resource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
SAME_FIELD(ours::Resource, flags, CUDA_RESOURCE_DESC, flags);

static_assert(sizeof(ours::Sampler) == sizeof(CUDA_TEXTURE_DESC));
SAME_FIELD(ours::Sampler, filter, CUDA_TEXTURE_DESC, filterMode);
SAME_FIELD(ours::Sampler, flags, CUDA_TEXTURE_DESC, flags);
SAME_FIELD(ours::Sampler, border, CUDA_TEXTURE_DESC, borderColor);
// NOLINTEND(bugprone-*)

// A type of the toolkit's, as the runtime spells it.
template <class T>
struct Spelled {
  using type = std::conditional_t<std::is_enum_v<T>, int, T>;
};
template <class T>
using spelled = Spelled<T>::type;

template <class T>
struct Spelled<T*> : std::type_identity<spelled<T>*> {};
template <class Result, class... Parameters>
struct Spelled<Result(Parameters...)> : std::type_identity<spelled<Result>(spelled<Parameters>...)> {};

#define SPELL(Theirs, Ours) \
  template <>               \
  struct Spelled<Theirs> : std::type_identity<Ours> {}
SPELL(CUcontext, ours::Context);
SPELL(CUstream, ours::Queue);
SPELL(CUevent, ours::Event);
SPELL(CUfunction, ours::Function);
SPELL(CUmodule, ours::Module);
SPELL(CUmemoryPool, ours::MemoryPool);
SPELL(CUdeviceptr, ours::Address);
SPELL(CUgraph, ours::CapturedGraph);
SPELL(CUgraphExec, ours::GraphProgram);
SPELL(CUarray, ours::Array);
SPELL(CUuuid, ours::Uuid);
SPELL(const CUDA_MEMCPY3D, const ours::Copy3D);
SPELL(const CUDA_ARRAY3D_DESCRIPTOR, const ours::ArrayDescription);
SPELL(const CUDA_RESOURCE_DESC, const ours::Resource);
SPELL(const CUDA_RESOURCE_VIEW_DESC, const ours::ResourceView);
SPELL(const CUDA_TEXTURE_DESC, const ours::Sampler);
SPELL(const CUDA_MEMCPY2D, const ours::Copy2D);
SPELL(const CUmemPoolProps, const ours::PoolProperties);

// cuda.h renames a function to its current symbol with a macro, as in cuMemAlloc_v2, which the operand of # escapes.
#define EXPANDED(name) #name
#define SAME_FUNCTION(name, suffix, ...)                                                    \
  static_assert(std::is_same_v<spelled<decltype(name)>, ours::Result(__VA_ARGS__)>, #name); \
  static_assert(std::string_view(EXPANDED(name)) == #name suffix, #name);
// Its second version came with CUDA 12.8, and has the same signature. Every driver has the first.
#undef cuEventElapsedTime
decltype(cuEventElapsedTime_v2) cuEventElapsedTime;
// cuda.h has only the second version of this, which takes a location.
#undef cuMemPrefetchAsync
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
// The flags of this have the same type as CUdeviceptr, so the two cannot be spelled apart.
SPELL(decltype(cuGraphInstantiateWithFlags),
      ours::Result(ours::GraphProgram*, ours::CapturedGraph, unsigned long long));
namespace kbrt::cuda {
KB_CUDA_DRIVER(SAME_FUNCTION)
}

int main() {
  int wrong = 0;
  const auto expect = [&](CUresult result, bool sticky) {
    if (ours::is_sticky(result) == sticky) return;
    std::printf("error %d should be %s\n", result, sticky ? "sticky" : "recoverable");
    ++wrong;
  };
  for (const CUresult result :
       {CUDA_ERROR_ILLEGAL_ADDRESS, CUDA_ERROR_LAUNCH_TIMEOUT, CUDA_ERROR_ASSERT, CUDA_ERROR_HARDWARE_STACK_ERROR,
        CUDA_ERROR_ILLEGAL_INSTRUCTION, CUDA_ERROR_MISALIGNED_ADDRESS, CUDA_ERROR_INVALID_ADDRESS_SPACE,
        CUDA_ERROR_INVALID_PC, CUDA_ERROR_LAUNCH_FAILED, CUDA_ERROR_ECC_UNCORRECTABLE, CUDA_ERROR_CONTAINED}) {
    expect(result, true);
  }
  for (const CUresult result : {CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY,
                                CUDA_ERROR_NO_BINARY_FOR_GPU, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES}) {
    expect(result, false);
  }
  return wrong;
}
