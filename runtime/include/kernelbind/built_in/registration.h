// The functions that Clang's own host code calls: to register a source's PTX and names when the library is loaded, and
// for <<<...>>>. Clang's CGCUDANV.cpp has their signatures.
#pragma once

#include <kernelbind/built_in/vectors.h>
#include <kernelbind/host_api/all.h>

#pragma GCC visibility push(hidden)
namespace kb_built_in {

// The address tells this library's sources from those of others.
inline char this_library;

inline const kb_cuda_api* api() { return kb::detail::host_api::table(KB_TABLE_OF_GPUS); }

struct pending_launch {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// A launch's arguments are evaluated after its <<<...>>>, and may launch too. If they throw, an entry is never taken
// off, so the stack wraps around.
struct pending_launches {
  static constexpr unsigned most = 16;
  pending_launch entries[most];
  unsigned count = 0;
};
inline thread_local pending_launches pending;

}  // namespace kb_built_in

// Clang finds this by its name, at global scope. Zero lets the launch go on.
inline unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                            cudaStream_t stream = nullptr) {
  auto& pending = kb_built_in::pending;
  pending.entries[pending.count++ % pending.most] = {grid, block, shared_bytes, stream};
  return 0;
}
#pragma GCC visibility pop

#ifndef __CUDA_ARCH__
namespace kb_built_in {

// Clang calls these by their symbols. They are static, so that code from nvcc in the same library still finds cudart's.
#define KB_CALLED_AS(symbol, Result, name, ...)                           \
  __attribute__((used)) static Result name(__VA_ARGS__) __asm__(#symbol); \
  static Result name(__VA_ARGS__)

struct gpu_binary {
  int magic;
  int version;
  const char* texts;
};

KB_CALLED_AS(__cudaRegisterFatBinary, void*, add_source, const gpu_binary* binary) {
  return api() ? api()->add_source(&this_library, binary->texts) : nullptr;
}

KB_CALLED_AS(__cudaRegisterFunction, int, add_kernel, void* source, const void* address, const char* /*name*/,
             const char* name, int, void*, void*, void*, void*, void*) {
  if (source) api()->add_symbol(source, address, name);
  return 0;
}

KB_CALLED_AS(__cudaRegisterVar, void, add_variable, void* source, const void* address, const char* /*name*/,
             const char* name, int, size_t, int, int) {
  if (source) api()->add_symbol(source, address, name);
}

KB_CALLED_AS(__cudaRegisterFatBinaryEnd, void, end_source, void* /*source*/) {}

KB_CALLED_AS(__cudaUnregisterFatBinary, void, remove_source, void* source) {
  if (source) api()->remove_source(source);
}

KB_CALLED_AS(__cudaPopCallConfiguration, int, take_launch, dim3* grid, dim3* block, size_t* shared_bytes,
             cudaStream_t* stream) {
  const pending_launch& launch = pending.entries[--pending.count % pending.most];
  *grid = launch.grid;
  *block = launch.block;
  *shared_bytes = launch.shared_bytes;
  *stream = launch.stream;
  return 0;
}

KB_CALLED_AS(cudaLaunchKernel, cudaError_t, launch, const void* kernel, dim3 grid, dim3 block, void** arguments,
             size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

// passes/managed_variables.cpp puts a call of this in place of each use of a __managed__ variable in host code.
KB_CALLED_AS(kb_managed_address, void*, managed_address, void* variable) {
  void* memory = nullptr;
  size_t bytes = SIZE_MAX;
  const kb_cuda_api* functions = kb::detail::host_api::table();
  return functions && functions->find_variable(&memory, &bytes, variable) == cudaSuccess ? memory : variable;
}

#undef KB_CALLED_AS

}  // namespace kb_built_in
#endif
