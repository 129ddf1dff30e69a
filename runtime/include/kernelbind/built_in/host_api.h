// The everyday part of CUDA's host API, which the runtime implements over the driver. A source that uses any other part
// does not compile here, and so gets the system's compiler.
#pragma once

#include <kernelbind/built_in/runtime_link.h>
#include <kernelbind/built_in/vectors.h>

// The namespace keeps the linker from merging these with the CPU's functions of the same names, or with cudart's.
#pragma GCC visibility push(hidden)
inline namespace kb_host_api {

#define KB_SERVED(row, ...) ::kb_built_in::call(&kb_cuda_api::row __VA_OPT__(, ) __VA_ARGS__)

// ---- Errors ----

inline cudaError_t cudaPeekAtLastError() { return kb_built_in::last_error; }
inline cudaError_t cudaGetLastError() {
  const cudaError_t error = kb_built_in::last_error;
  kb_built_in::last_error = cudaSuccess;
  return error;
}
inline const char* cudaGetErrorName(cudaError_t error) {
  return kb_built_in::api() ? kb_built_in::api()->error_name(error) : kb_built_in::old_runtime;
}
inline const char* cudaGetErrorString(cudaError_t error) {
  return kb_built_in::api() ? kb_built_in::api()->error_text(error) : kb_built_in::old_runtime;
}

// ---- Devices ----

inline cudaError_t cudaGetDeviceCount(int* count) { return KB_SERVED(count_devices, count); }
inline cudaError_t cudaGetDevice(int* device) { return KB_SERVED(get_device, device); }
inline cudaError_t cudaSetDevice(int device) { return KB_SERVED(set_device, device); }
inline cudaError_t cudaDeviceSynchronize() { return KB_SERVED(synchronize_device); }
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return KB_SERVED(device_attribute, value, attribute, device);
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int device) {
  if (!all) return kb_built_in::last_error = cudaErrorInvalidValue;
  cudaError_t error = KB_SERVED(describe_device, all->name, int{sizeof all->name}, &all->totalGlobalMem, device);
  const auto read = [&](cudaDeviceAttr attribute) {
    int value = 0;
    if (error == cudaSuccess) error = cudaDeviceGetAttribute(&value, attribute, device);
    return value;
  };
  all->sharedMemPerBlock = read(cudaDevAttrMaxSharedMemoryPerBlock);
  all->sharedMemPerBlockOptin = read(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  all->sharedMemPerMultiprocessor = read(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  all->totalConstMem = read(cudaDevAttrTotalConstantMemory);
  all->regsPerBlock = read(cudaDevAttrMaxRegistersPerBlock);
  all->warpSize = read(cudaDevAttrWarpSize);
  all->maxThreadsPerBlock = read(cudaDevAttrMaxThreadsPerBlock);
  for (int axis = 0; axis < 3; ++axis) {
    all->maxThreadsDim[axis] = read(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    all->maxGridSize[axis] = read(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  all->major = read(cudaDevAttrComputeCapabilityMajor);
  all->minor = read(cudaDevAttrComputeCapabilityMinor);
  all->multiProcessorCount = read(cudaDevAttrMultiProcessorCount);
  all->maxThreadsPerMultiProcessor = read(cudaDevAttrMaxThreadsPerMultiProcessor);
  all->integrated = read(cudaDevAttrIntegrated);
  all->canMapHostMemory = read(cudaDevAttrCanMapHostMemory);
  all->concurrentKernels = read(cudaDevAttrConcurrentKernels);
  all->managedMemory = read(cudaDevAttrManagedMemory);
  all->memoryBusWidth = read(cudaDevAttrGlobalMemoryBusWidth);
  all->l2CacheSize = read(cudaDevAttrL2CacheSize);
  return error;
}

// ---- Kernels ----

inline cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  const auto bytes = static_cast<uint32_t>(shared_bytes < UINT32_MAX ? shared_bytes : UINT32_MAX);
  const kb_launch_config config{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, bytes};
  return KB_SERVED(launch, kernel, &config, arguments, stream);
}
template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, shared_bytes, stream);
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return KB_SERVED(set_kernel_attribute, reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* all, Kernel* kernel) {
  if (!all) return kb_built_in::last_error = cudaErrorInvalidValue;
  cudaError_t error = cudaSuccess;
  const auto read = [&](int attribute) {
    int value = 0;
    if (error == cudaSuccess)
      error = KB_SERVED(kernel_attribute, &value, attribute, reinterpret_cast<const void*>(kernel));
    return value;
  };
  // The numbers are those of CUfunction_attribute.
  all->maxThreadsPerBlock = read(0);
  all->sharedSizeBytes = read(1);
  all->constSizeBytes = read(2);
  all->localSizeBytes = read(3);
  all->numRegs = read(4);
  all->maxDynamicSharedSizeBytes = read(cudaFuncAttributeMaxDynamicSharedMemorySize);
  return error;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads,
                                                          size_t shared_bytes) {
  return KB_SERVED(resident_blocks, blocks, reinterpret_cast<const void*>(kernel), threads, shared_bytes);
}

// ---- Memory ----

// Each function that allocates also takes a pointer to any type of pointer, as the toolkit's do.
#define KB_FOR_ANY_POINTER(name)             \
  template <class T, class... Rest>          \
  cudaError_t name(T** memory, Rest... rest) \
    requires(!__is_same(T, void))            \
  {                                          \
    return name((void**)memory, rest...);    \
  }

inline cudaError_t cudaMalloc(void** memory, size_t bytes) { return KB_SERVED(allocate, memory, bytes); }
inline cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows) {
  return KB_SERVED(allocate_rows, memory, pitch, row_bytes, rows);
}
inline cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return KB_SERVED(allocate_managed, memory, bytes, flags);
}
inline cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags) {
  return KB_SERVED(allocate_pinned, memory, bytes, flags);
}
inline cudaError_t cudaMallocHost(void** memory, size_t bytes, unsigned flags = cudaHostAllocDefault) {
  return cudaHostAlloc(memory, bytes, flags);
}
KB_FOR_ANY_POINTER(cudaMalloc)
KB_FOR_ANY_POINTER(cudaMallocPitch)
KB_FOR_ANY_POINTER(cudaMallocManaged)
KB_FOR_ANY_POINTER(cudaHostAlloc)
KB_FOR_ANY_POINTER(cudaMallocHost)
#undef KB_FOR_ANY_POINTER

inline cudaError_t cudaFree(void* memory) { return KB_SERVED(release, memory); }
inline cudaError_t cudaFreeHost(void* memory) { return KB_SERVED(release_pinned, memory); }
inline cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
  return KB_SERVED(measure_memory, free_bytes, all_bytes);
}

inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return KB_SERVED(copy, to, from, bytes, kind, kb_built_in::blocking);
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream = nullptr) {
  return KB_SERVED(copy, to, from, bytes, kind, kb_built_in::queued_on(stream));
}
inline cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                                size_t rows, cudaMemcpyKind kind) {
  return KB_SERVED(copy_rows, to, to_pitch, from, from_pitch, row_bytes, rows, kind, kb_built_in::blocking);
}
inline cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                                     size_t rows, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return KB_SERVED(copy_rows, to, to_pitch, from, from_pitch, row_bytes, rows, kind, kb_built_in::queued_on(stream));
}
inline cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
  return KB_SERVED(fill, to, byte, bytes, kb_built_in::blocking);
}
inline cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream = nullptr) {
  return KB_SERVED(fill, to, byte, bytes, kb_built_in::queued_on(stream));
}

// ---- Variables ----

// Returns the address that names a variable. As with the toolkit, a `const void*` is taken to be that already.
template <class T>
const void* kb_symbol(const T& variable) {
  return const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(variable)));
}
inline const void* kb_symbol(const void* address) { return address; }

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return KB_SERVED(write_variable, kb_symbol(symbol), from, bytes, offset, kind, kb_built_in::blocking);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return KB_SERVED(write_variable, kb_symbol(symbol), from, bytes, offset, kind, kb_built_in::queued_on(stream));
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return KB_SERVED(read_variable, to, kb_symbol(symbol), bytes, offset, kind, kb_built_in::blocking);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  return KB_SERVED(read_variable, to, kb_symbol(symbol), bytes, offset, kind, kb_built_in::queued_on(stream));
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** memory, const T& symbol) {
  size_t bytes = 0;
  return KB_SERVED(find_variable, memory, &bytes, kb_symbol(symbol));
}
template <class T>
cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  void* memory = nullptr;
  return KB_SERVED(find_variable, &memory, bytes, kb_symbol(symbol));
}

// ---- Streams and events ----

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return KB_SERVED(create_stream, reinterpret_cast<void**>(stream), flags);
}
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) { return KB_SERVED(destroy_stream, stream); }
inline cudaError_t cudaStreamQuery(cudaStream_t stream) { return KB_SERVED(query_stream, stream); }
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return KB_SERVED(synchronize_stream, stream); }
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0) {
  return KB_SERVED(wait_for_event, stream, event, flags);
}

inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return KB_SERVED(create_event, reinterpret_cast<void**>(event), flags);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = cudaEventDefault) {
  return cudaEventCreateWithFlags(event, flags);
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) { return KB_SERVED(destroy_event, event); }
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  return KB_SERVED(record_event, event, stream);
}
inline cudaError_t cudaEventQuery(cudaEvent_t event) { return KB_SERVED(query_event, event); }
inline cudaError_t cudaEventSynchronize(cudaEvent_t event) { return KB_SERVED(synchronize_event, event); }
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return KB_SERVED(time_between, milliseconds, start, end);
}

#undef KB_SERVED

}  // namespace kb_host_api
#pragma GCC visibility pop
