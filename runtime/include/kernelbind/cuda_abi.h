/* Version 3 of the ABI: CUDA's runtime API, as the runtime serves it on GPUs and on the CPU. Only the headers of
 * host_api/ and built_in/ use this. A later version may append to the table, but never change an entry. */
#ifndef KERNELBIND_CUDA_ABI_H
#define KERNELBIND_CUDA_ABI_H

#include <kernelbind/runtime.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a copy or a fill runs. */
typedef struct kb_cuda_order {
  int32_t is_async;
  int32_t has_views; /* On the CPU: device memory may be any memory, as the views of a host function are. */
  void* stream;      /* Only if it is asynchronous. */
} kb_cuda_order;

/* The first four are cudaMemoryType. */
enum { KB_MEMORY_UNKNOWN = 0, KB_MEMORY_PINNED = 1, KB_MEMORY_DEVICE = 2, KB_MEMORY_MANAGED = 3, KB_MEMORY_LOCKED = 4 };

typedef struct kb_cuda_pointer {
  int32_t kind; /* One of the first four KB_MEMORY_*. */
  int32_t device;
  void* on_device;
} kb_cuda_pointer;

/* One side of a copy of rows and planes. */
typedef struct kb_cuda_place {
  void* memory; /* Null if it is an array. */
  void* array;
  size_t origin[3]; /* Bytes, rows and planes. */
  size_t pitch;
  size_t rows; /* In a plane of `memory`. */
} kb_cuda_place;

typedef struct kb_cuda_format {
  int32_t bits[4];
  int32_t kind;
} kb_cuda_format;

typedef struct kb_cuda_array {
  kb_cuda_format format;
  uint32_t flags;
  size_t extents[3]; /* x, y and z; 0 for an axis that it lacks. */
} kb_cuda_array;

/* What a texture object reads, and how. */
typedef struct kb_cuda_texture {
  void* array; /* If this is null, the next five describe plain memory. */
  void* memory;
  kb_cuda_format format;
  size_t columns;
  size_t rows; /* 0 for the linear memory that tex1Dfetch reads. */
  size_t pitch;
  int32_t address[3];
  int32_t filter;
  int32_t reads_normalized;
  int32_t normalized_coordinates;
  int32_t is_srgb;
  float border[4];
} kb_cuda_texture;

/* An int result is a cudaError_t. Kinds, flags and attributes have CUDA's numbers. On a GPU, streams, events and arrays
 * are the driver's handles, and a kernel or a variable is named by its address on the host. */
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
  int (*describe_device)(char* name, int name_bytes, char* uuid, size_t* memory_bytes, int device);
  int (*driver_version)(int* version);
  int (*get_limit)(size_t* value, int limit);
  int (*set_limit)(int limit, size_t value);
  int (*synchronize_device)(void);

  /* The CPU's code launches its own kernels, so there `launch` does nothing. */
  int (*launch)(const void* kernel, const kb_launch_config* config, void** arguments, void* stream);
  int (*kernel_attribute)(int* value, int attribute, const void* kernel);
  int (*set_kernel_attribute)(const void* kernel, int attribute, int value);
  int (*resident_blocks)(int* blocks, const void* kernel, int threads, size_t shared_bytes);
  int (*best_block)(int* blocks, int* threads, const void* kernel, size_t shared_bytes, int most_threads);

  /* `bytes` holds the size as far as the caller knows it, or SIZE_MAX. The CPU knows no better. */
  int (*find_variable)(void** memory, size_t* bytes, const void* variable);

  /* Memory is zeroed. `owner` is any address by which `reset` is to find it. */
  int (*allocate)(void** memory, size_t bytes, int kind, unsigned flags, const void* owner);
  int (*release)(void* memory, int kind);
  int (*lock)(void* memory, size_t bytes, unsigned flags, const void* owner);
  int (*describe_pointer)(kb_cuda_pointer* description, const void* memory);
  int (*measure_memory)(size_t* free_bytes, size_t* all_bytes);
  int (*prefetch)(const void* memory, size_t bytes, int device, void* stream);
  int (*copy)(void* to, const void* from, size_t bytes, int kind, kb_cuda_order order);
  /* `size` has the bytes of a row, the rows and the planes. */
  int (*copy_box)(const kb_cuda_place* to, const kb_cuda_place* from, const size_t* size, int kind,
                  kb_cuda_order order);
  int (*fill)(void* to, size_t pitch, int byte, size_t row_bytes, size_t rows, kb_cuda_order order);
  /* Waits for the device, and frees the memory and the arrays that `owner` has on it. */
  int (*reset)(const void* owner);

  int (*create_array)(void** array, const kb_cuda_array* description, const void* owner);
  int (*describe_array)(kb_cuda_array* description, void* array);
  int (*destroy_array)(void* array);
  int (*create_texture)(uint64_t* object, const kb_cuda_texture* description);
  int (*destroy_texture)(uint64_t object);
  int (*create_surface)(uint64_t* object, void* array);
  int (*destroy_surface)(uint64_t object);

  int (*stream_priorities)(int* least, int* greatest);
  int (*create_stream)(void** stream, unsigned flags, int priority);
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

  /* Calls `work` for each number below `count`, on the runtime's threads and the caller's. It must not throw. */
  void (*run_in_parallel)(int64_t count, void (*work)(void* context, int64_t number), void* context);
} kb_cuda_api;

enum {
  KB_TABLE_OF_CPU = 0,
  KB_TABLE_OF_GPUS = 1,
  /* For a GPU's code outside any call, such as its static initialisers: the CPU's table if there is no GPU. They run
   * on every machine, and might end the process if CUDA failed. */
  KB_TABLE_THAT_WORKS = 2
};

/* A library imports this weakly, so that it still loads beside an older runtime, which then says why it is refused. */
KB_API const kb_cuda_api* KB_CALL kb_cuda_api_table(int32_t which);

#ifdef __cplusplus
}
#endif

#endif
