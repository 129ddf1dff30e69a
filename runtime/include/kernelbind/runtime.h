/* The C API of kernelbind_runtime (C99). Every function is thread-safe; none throws, prints or aborts. */
#ifndef KERNELBIND_RUNTIME_H
#define KERNELBIND_RUNTIME_H

#include <stdint.h>

#if defined(_WIN32)
#define KB_CALL __stdcall
#else
#define KB_CALL
#endif

#if !defined(_WIN32)
#define KB_API __attribute__((visibility("default")))
#else
#define KB_API /* A .def file lists the exports. */
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A runtime serves libraries of its own ABI version and of every older one. */
#define KB_ABI_VERSION 1

/* 0 for success; otherwise kb_last_error() says what went wrong. */
typedef int32_t kb_status;
enum {
  KB_OK = 0,
  KB_ERROR_ARGUMENT = 1,      /* A bad call. Nothing was written. */
  KB_ERROR_RELEASED = 2,      /* A buffer or stream was used after its release. Nothing was written. */
  KB_ERROR_UNAVAILABLE = 3,   /* The device does not exist, or cannot run this library. */
  KB_ERROR_OUT_OF_MEMORY = 4, /* Nothing was written, and the call may be repeated. */
  KB_ERROR_DEVICE = 5,        /* The device or a debug check failed. Outputs are unspecified. */
  KB_ERROR_DEVICE_LOST = 6,   /* The same, and the device stays unusable until the process restarts. */
  KB_ERROR_VERSION = 7        /* The library does not match its caller or the runtime. */
};

typedef struct kb_device kb_device;   /* Lives as long as the process. */
typedef struct kb_stream kb_stream;   /* A queue of work on one device. Use after release is detected. */
typedef struct kb_buffer kb_buffer;   /* Memory on one device. Use after release is detected. */
typedef struct kb_library kb_library; /* Returned by a kernel library's LIB_kb_library(). */

enum { KB_DEVICE_CPU = 0, KB_DEVICE_CUDA = 1 };

/* A row-major array of rank 1 to 3. Axis 0 is the slowest; entries past the rank are ignored. */
typedef struct kb_view {
  void* data;         /* The first element. May be null when the view is empty. */
  kb_device* device;  /* Where data lives; null for host memory. */
  kb_buffer* buffer;  /* The buffer that holds data, which orders the calls that share it; or null. */
  int32_t rank;       /* 1, 2 or 3. */
  int64_t extents[3]; /* In elements. */
  int64_t strides[3]; /* In bytes. The last axis is dense; rows and planes may be padded. */
} kb_view;

/* What <<<grid, block, shared_bytes>>> says, in the order x, y, z. */
typedef struct kb_launch_config {
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
} kb_launch_config;

KB_API int32_t KB_CALL kb_abi_version(void);

/* The message of this thread's last failed call, in UTF-8; valid until its next failure. */
KB_API const char* KB_CALL kb_last_error(void);
/* The position of the kernel argument which that call got wrong, or -1. */
KB_API int32_t KB_CALL kb_last_error_argument(void);
/* The status of this thread's last call of a hand-written export, which cannot return one. */
KB_API kb_status KB_CALL kb_last_status(void);

/* Device 0 is the CPU, and device N + 1 is CUDA device N. Returns null past the last. */
KB_API kb_device* KB_CALL kb_device_at(int32_t position);
KB_API int32_t KB_CALL kb_device_kind(const kb_device* device);
/* As in "cuda:0 (NVIDIA H100)". */
KB_API const char* KB_CALL kb_device_name(const kb_device* device);
/* The stream of calls that name none. It cannot be released. */
KB_API kb_status KB_CALL kb_device_stream(kb_device* device, kb_stream** stream);
/* Waits for the work of all the device's streams. */
KB_API kb_status KB_CALL kb_device_synchronize(kb_device* device);

/* The device of a library's calls that have no stream or buffer, and a sentence on why. reason may be null. */
KB_API kb_status KB_CALL kb_library_device(const kb_library* library, kb_device** device, const char** reason);
/* Fails unless the library was built from the signatures that have this checksum. */
KB_API kb_status KB_CALL kb_library_verify(const kb_library* library, uint64_t checksum);

KB_API kb_status KB_CALL kb_stream_create(kb_device* device, kb_stream** stream);
KB_API kb_status KB_CALL kb_stream_synchronize(kb_stream* stream);
/* Queued work still runs. */
KB_API void KB_CALL kb_stream_release(kb_stream* stream);

/* Allocates zeroed memory, aligned to 256 bytes. data receives its address on the device. */
KB_API kb_status KB_CALL kb_buffer_create(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data);
/* The memory is kept until the work that uses it is done. */
KB_API void KB_CALL kb_buffer_release(kb_buffer* buffer);

/* Copies between views of one shape that do not overlap. Queued if both are on a device; stream may be null. */
KB_API kb_status KB_CALL kb_copy(kb_stream* stream, const kb_view* destination, const kb_view* source,
                                 int32_t element_size);

#ifdef __cplusplus
}
#endif

#endif
