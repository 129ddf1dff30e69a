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
#define KB_ABI_VERSION 3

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
  KB_ERROR_VERSION = 7,       /* The library does not match its caller or the runtime. */
  KB_ERROR_CANCELLED = 8      /* A task was dropped, or a stream cancelled. A stream's outputs are unspecified. */
};
enum { KB_ERROR_STATE = 9 }; /* The call is not allowed now, as a wait is not in a recording. Nothing was written. */

typedef struct kb_device kb_device;   /* Lives as long as the process. */
typedef struct kb_stream kb_stream;   /* A queue of work on one device. Use after release is detected. */
typedef struct kb_buffer kb_buffer;   /* Memory on one device. Use after release is detected. */
typedef struct kb_texture kb_texture; /* Texels on one device. Use after release is detected. */
typedef struct kb_task kb_task;       /* Work that ends with a callback. It needs no release. */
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
/* Waits for the work of all the device's streams, and reports the failures on its default stream. It also tells, once,
 * of this thread's calls that failed on other streams. Their streams and buffers still report those. */
KB_API kb_status KB_CALL kb_device_synchronize(kb_device* device);

/* The device of a library's calls that have no stream or buffer, and a sentence on why. reason may be null. */
KB_API kb_status KB_CALL kb_library_device(const kb_library* library, kb_device** device, const char** reason);
/* Fails unless the library was built from the signatures that have this checksum. */
KB_API kb_status KB_CALL kb_library_verify(const kb_library* library, uint64_t checksum);

/* Loads a copy of a library's file, which can then be replaced. `name` is its LIB, and paths are in UTF-8. If the
 * process has the file's present contents loaded already, that library is shared. */
KB_API kb_status KB_CALL kb_library_open(const char* path, const char* name, const kb_library** library);
/* An export of an open library, or null. It is valid until the library is closed, and runs the newest code. */
KB_API void* KB_CALL kb_library_symbol(const kb_library* library, const char* symbol);
/* The file that any library came from, or "". It is valid for as long as the library is. */
KB_API const char* KB_CALL kb_library_path(const kb_library* library);
enum { KB_RELOAD_UNLESS_STATEFUL = 1 }; /* Refuses a library whose host code keeps variables. */
/* Switches any library, opened or linked, to the build at `path`, or with null to the one now in its own file. It
 * returns when the old code's calls have ended, queued ones too. The values of setters stay, other variables start
 * afresh, and graphs that have the old code fail with KB_ERROR_STATE. After a failure the old code is still running;
 * KB_ERROR_VERSION means that the signatures differ. */
KB_API kb_status KB_CALL kb_library_reload(const kb_library* library, const char* path, uint32_t flags);
/* Undoes one kb_library_open. The last waits for the queued calls, and unloads the code. Nobody may be calling it. */
KB_API kb_status KB_CALL kb_library_close(const kb_library* library);

/* A failure of queued work belongs to its stream and to the buffers that it was to write. The first wait for any of
 * them reports it, and no wait for another stream or buffer can take it away. */
KB_API kb_status KB_CALL kb_stream_create(kb_device* device, kb_stream** stream);
KB_API kb_status KB_CALL kb_stream_synchronize(kb_stream* stream);
/* Queued work still runs. */
KB_API void KB_CALL kb_stream_release(kb_stream* stream);

/* Allocates zeroed memory, aligned to 256 bytes. data receives its address on the device. */
KB_API kb_status KB_CALL kb_buffer_create(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data);
/* Page-locked host memory, zeroed, which a GPU copies at full speed. A view of it is a view of host memory. */
KB_API kb_status KB_CALL kb_buffer_create_pinned(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data);
/* A buffer for memory on the device that the caller keeps. Its release waits for the work that uses it. */
KB_API kb_status KB_CALL kb_buffer_wrap(kb_device* device, void* data, int64_t bytes, kb_buffer** buffer);
/* Waits for the work that uses the buffer. */
KB_API kb_status KB_CALL kb_buffer_synchronize(kb_buffer* buffer);
/* The memory is kept until the work that uses it is done. */
KB_API void KB_CALL kb_buffer_release(kb_buffer* buffer);

/* Gives the caller's host memory a second side, on the device of each call that uses it. Only a stale side is copied
 * to, and calls are queued. A view has this buffer, no device, and an address in `data`. The release copies nothing. */
KB_API kb_status KB_CALL kb_buffer_create_synced(void* data, int64_t bytes, kb_buffer** buffer);
enum {
  KB_SYNCED_READ = 0,    /* Waits, and brings the host side up to date. */
  KB_SYNCED_WRITE = 1,   /* The same, and the device side becomes stale. */
  KB_SYNCED_DISCARD = 2, /* The contents are not needed, so the next use copies nothing. */
  KB_SYNCED_SETTLE = 3   /* As KB_SYNCED_READ, but the failures of queued calls are left for a later wait. */
};
KB_API kb_status KB_CALL kb_buffer_access(kb_buffer* synced, int32_t access);

/* Copies between views of one shape that do not overlap. Queued if both are on a device; stream may be null. */
KB_API kb_status KB_CALL kb_copy(kb_stream* stream, const kb_view* destination, const kb_view* source,
                                 int32_t element_size);
/* Sets each element of a view. Queued if that is on a device; stream may be null. */
KB_API kb_status KB_CALL kb_fill(kb_stream* stream, const kb_view* destination, const void* element,
                                 int32_t element_size);

/* ---- Whole-array operations ----
 * The views have rank 1, and `stream` may be null. An operation runs on the device of its stream or its views, or else
 * on the CPU. It is queued unless a view is of host memory. A view that is written must not overlap another. */

enum {
  KB_TYPE_UINT8 = 0, /* Only for a histogram's values. */
  KB_TYPE_INT32 = 1,
  KB_TYPE_UINT32 = 2,
  KB_TYPE_INT64 = 3,
  KB_TYPE_UINT64 = 4,
  KB_TYPE_FLOAT = 5,
  KB_TYPE_DOUBLE = 6
};

/* A stable sort, with floats in IEEE 754's total order. `values` may be null; they move with their keys. */
KB_API kb_status KB_CALL kb_sort(kb_stream* stream, const kb_view* keys, const kb_view* values, int32_t key_type,
                                 int32_t value_size, int32_t descending);
/* Running sums, with or without each element itself. `to` may be the same view as `from`. */
KB_API kb_status KB_CALL kb_inclusive_scan(kb_stream* stream, const kb_view* from, const kb_view* to, int32_t type);
KB_API kb_status KB_CALL kb_exclusive_scan(kb_stream* stream, const kb_view* from, const kb_view* to, int32_t type);
/* Copies the elements whose flag is not zero, in order, to the start of `to`, which must have room for all of `from`.
 * A flag has 1 or 4 bytes. `count` is one int64_t, and receives how many there are. */
KB_API kb_status KB_CALL kb_compact(kb_stream* stream, const kb_view* from, const kb_view* keep, const kb_view* to,
                                    const kb_view* count, int32_t element_size, int32_t flag_size);
/* Sets each bin, an integer, to the count of its values. With a null `range`, an integer's bin is the one at that
 * position. Otherwise the bins cut range[0] <= value < range[1] evenly. A value that has no bin is not counted. */
KB_API kb_status KB_CALL kb_histogram(kb_stream* stream, const kb_view* values, const kb_view* bins,
                                      const double* range, int32_t value_type, int32_t bin_type);
/* Fills `best` with the greatest keys, greatest first, and `positions` with where they are. Ties go to the first. */
KB_API kb_status KB_CALL kb_top_k(kb_stream* stream, const kb_view* keys, const kb_view* best, const kb_view* positions,
                                  int32_t key_type, int32_t position_type);

/* ---- Tasks ----
 * These return at once. Unless they fail, `done` is called exactly once, on any thread, with kb_last_error() set. It
 * must not wait for other work. `task` may be null. */
typedef void(KB_CALL* kb_callback)(void* context, kb_status status);

/* As kb_copy. Host memory must stay in place until `done`. */
KB_API kb_status KB_CALL kb_copy_async(kb_stream* stream, const kb_view* destination, const kb_view* source,
                                       int32_t element_size, kb_callback done, void* context, kb_task** task);
KB_API kb_status KB_CALL kb_stream_synchronize_async(kb_stream* stream, kb_callback done, void* context,
                                                     kb_task** task);
KB_API kb_status KB_CALL kb_device_synchronize_async(kb_device* device, kb_callback done, void* context,
                                                     kb_task** task);
/* If the task still waits for earlier work, drops it and calls `done` with KB_ERROR_CANCELLED. */
KB_API void KB_CALL kb_task_cancel(kb_task* task);

/* ---- Programs that keep running ---- */

typedef struct kb_graph kb_graph; /* Recorded work. Use after release is detected. */
typedef struct kb_mark kb_mark;   /* A point in a stream's work. Use after release is detected. */

/* Until kb_graph_end, this thread's calls, copies and fills on the stream are checked and kept, and none runs. What
 * would wait fails with KB_ERROR_STATE, as does work that goes to another stream without naming it. */
KB_API kb_status KB_CALL kb_graph_begin(kb_stream* stream);
/* Ends this thread's recording, even if it fails. With a null `graph` the work is discarded. The graph keeps its
 * stream, buffers and textures alive. The kernels' libraries must stay loaded. */
KB_API kb_status KB_CALL kb_graph_end(kb_graph** graph);
/* Queues all of the graph's work on a stream of its device, or if that is null, on the one that recorded it. */
KB_API kb_status KB_CALL kb_graph_run(kb_graph* graph, kb_stream* stream);
/* Queued runs still happen. */
KB_API void KB_CALL kb_graph_release(kb_graph* graph);

/* As kb_stream_create. A GPU is handed such a stream's work only shortly before it can start it. */
KB_API kb_status KB_CALL kb_stream_create_cancellable(kb_device* device, kb_stream** stream);
/* Drops the work that has not started, and stops the CPU's between tiles and blocks. It returns at once. From then on
 * the stream's calls, waits and tasks fail with KB_ERROR_CANCELLED. */
KB_API kb_status KB_CALL kb_stream_cancel(kb_stream* stream);

/* Queues a mark, which takes the device's time when the work before it is done. */
KB_API kb_status KB_CALL kb_stream_mark(kb_stream* stream, kb_mark** mark);
/* Waits for two marks of one device, and gives the time from `earlier` to `mark`. */
KB_API kb_status KB_CALL kb_mark_since(kb_mark* mark, kb_mark* earlier, double* seconds);
KB_API void KB_CALL kb_mark_release(kb_mark* mark);

/* Either pointer may be null. The free bytes include those that the runtime keeps for reuse. */
KB_API kb_status KB_CALL kb_device_memory(kb_device* device, int64_t* total_bytes, int64_t* free_bytes);
/* CUDA's compute capability. The CPU's is 0.0. */
KB_API kb_status KB_CALL kb_device_capability(kb_device* device, int32_t* major, int32_t* minor);

/* What a device has been asked to do since the process started. */
typedef struct kb_usage {
  int64_t calls;           /* Of exports, with those that graphs repeat. */
  int64_t bytes_to_device; /* From host memory. */
  int64_t bytes_to_host;
  int64_t bytes_on_device; /* From one place on the device to another. */
  int64_t bytes_in_use;    /* Now, by buffers, textures and graphs. Pinned buffers count as the CPU's. */
} kb_usage;
/* `position` is as for kb_device_at, but this loads no driver: a GPU that is unused or absent has zeros. Fails past
 * the last position that a device could have. */
KB_API kb_status KB_CALL kb_usage_at(int32_t position, kb_usage* usage);

/* Takes the place of a KERNELBIND_ variable; a null value gives it back to the environment. Once a device has been used
 * or listed, a change fails with KB_ERROR_STATE. */
KB_API kb_status KB_CALL kb_configure(const char* name, const char* value);

/* ---- Textures ---- */

enum { KB_CHANNEL_UNSIGNED = 0, KB_CHANNEL_SIGNED = 1, KB_CHANNEL_FLOAT = 2 };
enum { KB_FILTER_POINT = 0, KB_FILTER_LINEAR = 1 };
/* What lies outside. Wrap and mirror need normalised coordinates, and the border is zero. */
enum { KB_ADDRESS_CLAMP = 0, KB_ADDRESS_BORDER = 1, KB_ADDRESS_WRAP = 2, KB_ADDRESS_MIRROR = 3 };

/* Axis 0 is the slowest, as in a view. */
typedef struct kb_texture_description {
  int64_t extents[3];
  int32_t rank;                   /* 1, 2 or 3. */
  int32_t channel_kind;           /* KB_CHANNEL_* */
  int32_t channel_bits;           /* 8, 16 or 32; a float has 16 or 32. */
  int32_t channels;               /* 1, 2 or 4. */
  int32_t filter;                 /* KB_FILTER_* */
  int32_t address[3];             /* KB_ADDRESS_*, for each axis. */
  int32_t normalized_coordinates; /* Not 0 if they go from 0 to 1. */
} kb_texture_description;

/* The texels are zeroed. */
KB_API kb_status KB_CALL kb_texture_create(kb_device* device, const kb_texture_description* description,
                                           kb_texture** texture);
/* These copy all texels, as kb_copy would. */
KB_API kb_status KB_CALL kb_texture_write(kb_stream* stream, kb_texture* texture, const kb_view* source);
KB_API kb_status KB_CALL kb_texture_read(kb_stream* stream, kb_texture* texture, const kb_view* destination);
/* Waits for the work that uses the texture. */
KB_API kb_status KB_CALL kb_texture_synchronize(kb_texture* texture);
/* On a GPU, this waits too. */
KB_API void KB_CALL kb_texture_release(kb_texture* texture);

#ifdef __cplusplus
}
#endif

#endif
