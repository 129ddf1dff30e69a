/* Version 3 of the ABI: what the runtime does for a library of the built-in compiler, which holds PTX and links no
 * cudart. Only the headers of built_in/ use this. A later version may append to the table, but never change a row. */
#ifndef KERNELBIND_CUDA_ABI_H
#define KERNELBIND_CUDA_ABI_H

#include <kernelbind/runtime.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* When a copy or a fill runs. */
typedef struct kb_cuda_order {
  int32_t is_async;
  void* stream; /* Only if it is asynchronous. */
} kb_cuda_order;

/* An int result is a cudaError_t. Kinds, flags and attributes have CUDA's numbers, and streams and events are the
 * driver's handles. A kernel or a variable is named by its address on the host. */
typedef struct kb_cuda_api {
  /* These three do not touch the driver. `texts` is a source's PTX for each target, newest first, each followed by a
   * zero, and then one more zero. `library` is what the kernels' resolve gives for KB_CUDA_LIBRARY. The texts and the
   * names must last until remove_source. add_source returns null if there is no memory; the others then do nothing. */
  void* (*add_source)(const void* library, const char* texts);
  void (*add_symbol)(void* source, const void* address, const char* name);
  void (*remove_source)(void* source);

  const char* (*error_name)(int error);
  const char* (*error_text)(int error);

  int (*count_devices)(int* count);
  int (*get_device)(int* device);
  int (*set_device)(int device);
  int (*device_attribute)(int* value, int attribute, int device);
  int (*describe_device)(char* name, int name_bytes, size_t* memory_bytes, int device);
  int (*synchronize_device)(void);

  int (*launch)(const void* kernel, const kb_launch_config* config, void** arguments, void* stream);
  int (*kernel_attribute)(int* value, int attribute, const void* kernel);
  int (*set_kernel_attribute)(const void* kernel, int attribute, int value);
  int (*resident_blocks)(int* blocks, const void* kernel, int threads, size_t shared_bytes);

  int (*find_variable)(void** memory, size_t* bytes, const void* variable);
  int (*write_variable)(const void* variable, const void* from, size_t bytes, size_t offset, int kind,
                        kb_cuda_order order);
  int (*read_variable)(void* to, const void* variable, size_t bytes, size_t offset, int kind, kb_cuda_order order);

  int (*allocate)(void** memory, size_t bytes);
  int (*allocate_rows)(void** memory, size_t* pitch, size_t row_bytes, size_t rows);
  int (*allocate_managed)(void** memory, size_t bytes, unsigned flags);
  int (*release)(void* memory);
  int (*allocate_pinned)(void** memory, size_t bytes, unsigned flags);
  int (*release_pinned)(void* memory);
  int (*measure_memory)(size_t* free_bytes, size_t* all_bytes);
  int (*copy)(void* to, const void* from, size_t bytes, int kind, kb_cuda_order order);
  int (*copy_rows)(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                   int kind, kb_cuda_order order);
  int (*fill)(void* to, int byte, size_t bytes, kb_cuda_order order);

  int (*create_stream)(void** stream, unsigned flags);
  int (*destroy_stream)(void* stream);
  int (*query_stream)(void* stream);
  int (*synchronize_stream)(void* stream);
  int (*wait_for_event)(void* stream, void* event, unsigned flags);

  int (*create_event)(void** event, unsigned flags);
  int (*destroy_event)(void* event);
  int (*record_event)(void* event, void* stream);
  int (*query_event)(void* event);
  int (*synchronize_event)(void* event);
  int (*time_between)(float* milliseconds, void* start, void* end);
} kb_cuda_api;

/* A library imports this weakly, so that it still loads beside an older runtime, which then says why it is refused. */
KB_API const kb_cuda_api* KB_CALL kb_cuda_api_table(void);

#ifdef __cplusplus
}
#endif

#endif
