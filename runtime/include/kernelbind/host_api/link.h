// How a library reaches the runtime's table of CUDA's API, and the little that it keeps for itself.
#pragma once

#include <kernelbind/cuda_abi.h>
#include <kernelbind/detail/failure.h>
#include <kernelbind/host_api/types.h>

#if (KB_LANES || KB_CLANG_CUDA) && defined(_WIN32)
// Under names of our own, because the user's source may or may not include <windows.h>.
void* kb_loaded_module(const char* name) __asm__("GetModuleHandleA");
void* kb_module_export(void* module, const char* name) __asm__("GetProcAddress");
#elif defined(__GNUC__) && !defined(_WIN32)
extern "C" __attribute__((weak)) const kb_cuda_api* KB_CALL kb_cuda_api_table(int32_t which);
#endif

// The API's functions are global, and this namespace keeps the linker from merging one back end's with the other's.
#if KB_NVCC
#define KB_API_SCOPE kb_host_api_on_cuda
#else
#define KB_API_SCOPE kb_host_api_on_cpu
#endif

// Marks a function of the API for the tool.
#define KB_HOST_API KB_ANNOTATE("kb::host_api") inline
// Marks one that on a GPU uses CUDA's default stream, or waits for it. A KB_EXPORT that calls it runs on that stream.
#define KB_STREAM_API KB_ANNOTATE("kb::default_stream") KB_HOST_API
#define KB_SERVED(member, ...) ::kb::detail::host_api::call(&kb_cuda_api::member, __VA_ARGS__)

namespace kb::inline KB_BACKEND::detail::host_api {

// What cudaGetLastError returns. Each library has its own, as it would with cudart linked into it.
inline thread_local cudaError_t last_error = cudaSuccess;

// On the CPU: how a kernel of this thread has failed. As on a GPU, every later call reports it.
inline thread_local cudaError_t sticky_error = cudaSuccess;

// Stands for this library on this thread. cudaDeviceReset frees only what they have allocated.
inline const void* owner() { return &last_error; }

inline constexpr const char* old_runtime = "it needs a kernelbind runtime of ABI version 3; update the runtime";

// Returns the API's table, or null if the runtime is too old to have one. Such a runtime refuses every export, but the
// library's static initialisers still run.
inline const kb_cuda_api* table(int which) {
#if (KB_LANES || KB_CLANG_CUDA) && defined(_WIN32)
  // A DLL cannot import weakly.
  static const auto find = reinterpret_cast<const kb_cuda_api*(KB_CALL*)(int32_t)>(
      kb_module_export(kb_loaded_module("kernelbind_runtime.dll"), "kb_cuda_api_table"));
#else
  const auto find = &kb_cuda_api_table;
#endif
  return find ? find(which) : nullptr;
}

inline const kb_cuda_api* table() {
  return table(!KB_NVCC ? KB_TABLE_OF_CPU : current_call ? KB_TABLE_OF_GPUS : KB_TABLE_THAT_WORKS);
}

// A failure stays the thread's last error until cudaGetLastError takes it.
inline cudaError_t record(cudaError_t error) {
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error = error;
  return error;
}

inline cudaError_t require(bool condition) { return record(condition ? cudaSuccess : cudaErrorInvalidValue); }

template <class Function, class... Arguments>
cudaError_t call(Function kb_cuda_api::* member, Arguments... arguments) {
  if (sticky_error != cudaSuccess) return record(sticky_error);
  const kb_cuda_api* functions = table();
  return record(functions ? static_cast<cudaError_t>((functions->*member)(arguments...))
                          : cudaErrorInitializationError);
}

inline kb_cuda_order blocking() { return {0, !current_call || current_call->stream, nullptr}; }
inline kb_cuda_order queued_on(cudaStream_t stream) { return {1, blocking().has_views, stream}; }

}  // namespace kb::inline KB_BACKEND::detail::host_api
