// The part of CUDA's host API that has a meaning on the CPU, where work is done as soon as it is launched and a
// failure throws. Code that uses any other part is GPU-only.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/detail/failure.h>

#include <cstddef>
#include <cstring>

#define KB_HOST_API KB_ANNOTATE("kb::host_api") inline
// Marks the functions that, on a GPU, use CUDA's default stream or wait for it. An export that calls one runs on that
// stream.
#define KB_MEMORY_API KB_ANNOTATE("kb::default_stream") KB_HOST_API

#define CUDARTAPI
#define CUDART_CB

enum cudaError { cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2 };
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st*;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9
};

KB_HOST_API cudaError_t cudaGetLastError() { return cudaSuccess; }
KB_HOST_API cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
KB_HOST_API const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaSuccess             ? "cudaSuccess"
         : error == cudaErrorInvalidValue ? "cudaErrorInvalidValue"
                                          : "cudaErrorMemoryAllocation";
}
KB_HOST_API const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : error == cudaErrorInvalidValue ? "invalid argument" : "out of memory";
}
template <class Kernel>
KB_HOST_API cudaError_t cudaFuncSetAttribute(Kernel* /*kernel*/, cudaFuncAttribute /*attribute*/, int /*value*/) {
  return cudaSuccess;
}

KB_MEMORY_API cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
KB_MEMORY_API cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }

KB_MEMORY_API cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/) {
  if (bytes > 0) std::memmove(to, from, bytes);
  return cudaSuccess;
}
KB_MEMORY_API cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                          cudaStream_t /*stream*/ = nullptr) {
  return cudaMemcpy(to, from, bytes, kind);
}
KB_MEMORY_API cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) {
  if (bytes > 0) std::memset(to, byte, bytes);
  return cudaSuccess;
}
KB_MEMORY_API cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t /*stream*/ = nullptr) {
  return cudaMemset(to, byte, bytes);
}

namespace kb::inline KB_BACKEND::detail::emulation {

// The bytes of a variable from `offset`, if it has that many. Otherwise the call fails, as it would on a GPU.
template <class T>
char* part_of(const T& symbol, std::size_t offset, std::size_t bytes) {
  if (offset > sizeof symbol || bytes > sizeof symbol - offset) {
    fail(KB_ERROR_DEVICE, "a copy of %zu bytes at offset %zu does not fit a variable of %zu", bytes, offset,
         sizeof symbol);
  }
  return const_cast<char*>(reinterpret_cast<const char*>(&symbol)) + offset;
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

template <class T>
KB_MEMORY_API cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes,
                                             std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpy(kb::detail::emulation::part_of(symbol, offset, bytes), from, bytes, kind);
}
template <class T>
KB_MEMORY_API cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, std::size_t bytes,
                                                  std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t /*stream*/ = nullptr) {
  return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
template <class T>
KB_MEMORY_API cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpy(to, kb::detail::emulation::part_of(symbol, offset, bytes), bytes, kind);
}

#undef KB_MEMORY_API
#undef KB_HOST_API
