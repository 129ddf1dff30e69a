/* How a kernel library describes itself to the runtime. Only generated code uses this.
 *
 * Built libraries hold these structs, so a later version may append fields and flags but never change one. */
#ifndef KERNELBIND_ABI_H
#define KERNELBIND_ABI_H

#include <kernelbind/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A view as kernel code receives it: up to columns for rank 1, up to row_stride for rank 2.
 * The extents are those of the whole call. When a launch covers a chunk, data is where element 0 would be. */
typedef struct kb_operand {
  void* data;
  int64_t columns;
  int64_t rows;
  int64_t row_stride;
  int64_t planes;
  int64_t plane_stride;
} kb_operand;

/* A reducer as kernel code receives it. A wide value has a double, an int64_t or a uint64_t for each of its numbers. */
typedef struct kb_result_operand {
  void* result;       /* Receives the launch's result. */
  uint64_t* partials; /* On a GPU: room for each block's wide value. */
  uint32_t* arrivals; /* On a GPU: counts the blocks that are done, and is zero between launches. */
  int32_t is_wide;    /* Whether the result is wanted wide. On the CPU it always is. */
} kb_result_operand;

/* Version 3. A reducer with KB_REDUCER_INDEXED also gets the extents of the call's range. */
typedef struct kb_indexed_operand {
  kb_result_operand reducer;
  int64_t rows;
  int64_t columns;
} kb_indexed_operand;

/* Version 3. Bins as kernel code receives them. Where they have no copy, it adds to `data` atomically. */
typedef struct kb_bins_operand {
  void* data;
  int64_t count;
  void* thread_copy;    /* On the CPU: this thread's own, or null. It has doubles for floats. The runtime adds it. */
  int32_t block_offset; /* On a GPU: where the block's copies are in its dynamic shared memory. The kernel adds them. */
  int32_t block_copies; /* 0, or a power of two. The copies of one bin are adjacent. */
} kb_bins_operand;

/* A texture as kernel code receives it. A __global__ kernel gets only the first field. */
typedef struct kb_texture_operand {
  uint64_t object; /* A texture or surface object. On the CPU, the address of a kb_texels. */
  uint64_t surface;
  void* data; /* The texels, dense. On a GPU only rank 1 has them. */
  kb_texture* handle;
  int64_t extents[3];
} kb_texture_operand;

typedef struct kb_texels {
  kb_texture_description description;
  char* data;
  int64_t row_texels; /* Version 3. From the start of one row to that of the next. */
} kb_texels;

enum {
  KB_FAULT_NONE = 0,
  KB_FAULT_BOUNDS = 1,
  KB_FAULT_DIVISION = 2,
  KB_FAULT_ASSERTION = 3,
  /* What else C# would throw for. An older runtime calls these failed assertions. */
  KB_FAULT_OVERFLOW = 4,
  KB_FAULT_ARGUMENT = 5,
  KB_FAULT_NO_MATCH = 6
};

/* The first failed check of a debug build's call. */
typedef struct kb_fault {
  int32_t kind;
  int32_t line;
  int32_t rank;
  int32_t reserved;
  int64_t index[3];
  int64_t extents[3];
  char file[256];
} kb_fault;

/* The indices that one launch runs: planes, rows, columns. */
typedef struct kb_launch {
  int64_t origin[3];
  int64_t count[3];
  kb_fault* fault; /* Debug builds only. */
} kb_launch;

/* In each entry point, arguments[k] points to a value or one of the operands above. */
typedef void (*kb_cpu_entry)(const kb_launch* launch, const void* const* arguments);
/* Returns the position of the kb::require that failed, or -1. Writes kb::over's extents to range. */
typedef int32_t (*kb_prologue)(const void* const* arguments, int64_t* range, kb_fault* fault);

typedef struct kb_kernel kb_kernel;

/* What host code is told about the call that it runs in. */
typedef struct kb_host_call {
  const kb_library* library;
  const kb_kernel* kernel;
  kb_device* device; /* Null for a hand-written export that does not use the library's device. */
  kb_stream* stream; /* For nested calls. Only a host function has one. */
  void* queue;       /* The CUstream, on a GPU. */
  kb_fault* fault;   /* On the device. Debug builds only. */
} kb_host_call;

/* Runs an export that is not an index kernel. After a failure, kb_set_error has the message. */
typedef kb_status (*kb_host_entry)(const kb_host_call* call, const void* const* arguments);

enum { KB_ISA_BASELINE = 0, KB_ISA_AVX2 = 1, KB_ISA_AVX512 = 2 };

typedef struct kb_cpu_code {
  kb_prologue prologue;     /* May be null. */
  kb_cpu_entry distinct[3]; /* By KB_ISA_*. */
  kb_cpu_entry aliased[3];  /* For calls in which two views are the same memory. */
  kb_host_entry host;
} kb_cpu_code;

enum {
  KB_CUDA_PLAIN = 0,   /* An index a thread. */
  KB_CUDA_NARROW = 1,  /* As plain, where all indices, extents and strides are below KB_NARROW_LIMIT. */
  KB_CUDA_PACKED = 2,  /* `lanes` adjacent indices a thread; count[2] is then in threads. */
  KB_CUDA_STACKED = 3, /* `lanes` rows a thread, and narrow; count[1] is then in threads. */
  /* Version 3, and no variant: gives what a library that holds PTX has passed to add_source (cuda_abi.h), or null. */
  KB_CUDA_LIBRARY = 4
};
#define KB_NARROW_LIMIT (1 << 30)
/* A kernel with reducers or bins is plain or packed. It covers its launch with any row of blocks of whole warps, of
 * up to this many threads. */
#define KB_REDUCING_THREADS 256

typedef struct kb_cuda_code {
  /* Gives the current context's CUfunction, or null if there is no such variant. Returns null or an error.
   * A library that holds PTX gives the address that it has registered for the function instead. */
  const char* (*resolve)(int32_t variant, void** function);
  int32_t lanes;
  kb_host_entry host; /* For a __global__ kernel: null, or what must run before the runtime launches it. */
} kb_cuda_code;

enum {
  KB_VIEW_WRITTEN = 1 << 0,
  KB_VIEW_ELEMENTWISE = 1 << 1, /* Index i touches element i alone. */
  KB_VIEW_OVERWRITTEN = 1 << 2, /* Index i assigns element i before any other use. */
  KB_VIEW_DISCARDED = 1 << 3,
  KB_VIEW_IS_RANGE = 1 << 4,     /* Its shape is the range. */
  KB_VIEW_COVERS_RANGE = 1 << 5, /* Its shape must be at least the range. */
  KB_VIEW_DENSE = 1 << 6,        /* Its rows must arrive unpadded. */
  KB_VIEW_SHAPE_ONLY = 1 << 7,   /* No element is touched. */
  KB_VIEW_SMALL = 1 << 8,        /* The count of its elements must fit an int. */

  /* Version 2. A reducer's argument is a view of one element. */
  KB_REDUCER_SUM = 1 << 9,
  KB_REDUCER_MINIMUM = 1 << 10,
  KB_REDUCER_MAXIMUM = 1 << 11,
  KB_NUMBER_SIGNED = 1 << 12, /* With neither of these, a reducer's or a channel's type is unsigned. */
  KB_NUMBER_FLOAT = 1 << 13,
  /* A texture's argument is a kb_texture*. `size` is a texel's, and `alignment` is the count of its channels. */
  KB_TEXTURE = 1 << 14,
  KB_TEXTURE_TYPED = 1 << 15,   /* The type is the stored one, not merely what a __global__ kernel asks for. */
  KB_TEXTURE_SAMPLED = 1 << 16, /* It is read by coordinates. */
  KB_TEXTURE_FETCHED = 1 << 17, /* It is read by tex1Dfetch. */
  KB_TEXTURE_SURFACE = 1 << 18, /* It is a __global__ kernel's surface object. */

  /* The view may be the same memory as another that has this flag or KB_VIEW_ELEMENTWISE, but takes no fast path. */
  KB_VIEW_IN_PLACE = 1 << 19,

  /* Version 3. A reducer's `alignment` is the size of its number, so a sum with a larger `size` is a vector. */
  KB_REDUCER_INDEXED = 1 << 29, /* The result of a minimum or a maximum is its number, and an int64_t at offset 8. */
  KB_VIEW_BINS = 1 << 30        /* The kernel only adds to it, and gets a kb_bins_operand. It has KB_NUMBER_ flags. */
};

/* Every index subscripts this axis of the view by that axis of its own, so the view must reach as far as the range.
 * A runtime may ignore this. */
#define KB_VIEW_FOLLOWS(view_axis, index_axis) (1U << (20 + 3 * (view_axis) + (index_axis)))

typedef struct kb_parameter {
  const char* name;
  int32_t rank; /* 0 for a value, and for a texture of any rank. */
  int32_t size; /* Of the value, or of an element. */
  int32_t alignment;
  uint32_t flags; /* KB_VIEW_* and those after them. */
} kb_parameter;

typedef struct kb_requirement {
  const char* text;
  int32_t parameter; /* The first that it mentions, or -1. */
} kb_requirement;

enum {
  KB_KERNEL_HAS_LOOPS = 1 << 0,     /* An index may take any amount of time. */
  KB_KERNEL_USES_POSITION = 1 << 1, /* i is more than the subscript of element-wise views. */
  KB_KERNEL_PRINTS = 1 << 2,
  KB_KERNEL_RETURNS = 1 << 3,        /* The call has a result, and so waits. */
  KB_KERNEL_SERIAL = 1 << 4,         /* One such call of the library runs at a time. */
  KB_KERNEL_DEFAULT_STREAM = 1 << 5, /* It runs on CUDA's legacy stream, in the order of the call's. */
  KB_KERNEL_STATEFUL = 1 << 6,       /* It keeps variables, of which each back end has its own copy. */
  KB_KERNEL_ON_DEVICE = 1 << 7,      /* Version 2. A hand-written export that runs on the library's back end. */
  KB_KERNEL_NO_CONSTANTS = 1 << 8,   /* It reads no variable that has a setter. A runtime may ignore this. */
  /* Any two views may be the same memory. The narrow variants need views that are aligned to their elements' size, or
   * to the greatest power of two up to 16 that divides that. */
  KB_KERNEL_FROM_CSHARP = 1 << 12,
  KB_KERNEL_HEADS_LIST = 1 << 13 /* Version 3. On a library's `probe`: that library starts a kb_listed_library. */
};

/* All but index kernels and setters have one argument after their parameters. */
enum {
  KB_KIND_INDEX = 0,
  KB_KIND_BLOCKS = 1,       /* A __global__ kernel. The last argument is its kb_launch_config. */
  KB_KIND_HOST = 2,         /* The last argument receives the result. */
  KB_KIND_HAND_WRITTEN = 3, /* As a host function, but its arguments are not looked at. */
  KB_KIND_SETTER = 4        /* Sets a __constant__ variable. */
};

#define KB_MAX_PARAMETERS 64

/* The runtime reads a table once, and it must not change. Only a host function's may differ from call to call. */
struct kb_kernel {
  const char* name;
  int32_t rank;
  uint32_t flags; /* KB_KERNEL_* */
  int32_t parameter_count;
  const kb_parameter* parameters;
  const kb_requirement* requirements;
  const kb_cpu_code* cpu;   /* Null for a setter, and where gpu_only is not. */
  const kb_cuda_code* cuda; /* Null in a build without CUDA. */
  void** state;             /* A slot for the runtime, null at first. */
  int32_t kind;             /* KB_KIND_* */
  const char* gpu_only;     /* Why the CPU cannot run it, or null. */
};

/* Overwrites the start of a variable on the current device. Returns null or an error. */
typedef const char* (*kb_constant_writer)(const void* bytes, int64_t count);

/* One source's copy of a __constant__ variable. */
typedef struct kb_constant {
  const kb_kernel* setter;
  int64_t extents[3];     /* Of an array, as far as its rank goes. */
  kb_constant_writer cpu; /* This or the next may be null. */
  kb_constant_writer cuda;
} kb_constant;

struct kb_library {
  int32_t abi_version;
  int32_t debug; /* Whether checks are on. */
  uint64_t checksum;
  const char* name;
  const kb_kernel* probe; /* Any kernel: a GPU that loads this one can use the library. */
  void** state;           /* A slot for the runtime's choice of device, null at first. */
  void** guard;           /* A slot for the runtime's locks and values of constants, null at first. */
  int32_t constant_count;
  const kb_constant* constants;
};

typedef struct kb_export {
  const char* symbol;
  const kb_kernel* kernel;
} kb_export;

/* Version 3. A library that can be reloaded: the runtime pairs the kernels of two builds by their exports. */
typedef struct kb_listed_library {
  kb_library library;
  int32_t export_count;
  const kb_export* exports;
  void (*before_unloading)(void);
} kb_listed_library;

/* Checks a call, places its data and runs it. arguments[k] points to a value, a kb_view or a kb_texture*. */
KB_API kb_status KB_CALL kb_run(const kb_library* library, const kb_kernel* kernel, kb_stream* stream,
                                const void* const* arguments);

/* Sets this thread's last error, and returns status. argument may be -1. */
KB_API kb_status KB_CALL kb_set_error(kb_status status, const char* message, int32_t argument);
/* Tells the runtime the value of a KERNELBIND_ variable, for a caller whose environment is not the C library's, as
 * .NET's is not on Unix. A null value means that it is not set. Settings that have been read stay as they are.
 * A value that the process started with is ignored, so that a later setenv still counts. */
KB_API kb_status KB_CALL kb_set_variable(const char* name, const char* value);
/* As kb_buffer_create, but in the order of a stream. */
KB_API kb_status KB_CALL kb_stream_allocate(kb_stream* stream, int64_t bytes, kb_buffer** buffer, void** data);
/* Version 2. As kb_buffer_create_synced, with `guard` more bytes after each device's side. They start as zeros. */
KB_API kb_status KB_CALL kb_buffer_create_guarded(void* data, int64_t bytes, int64_t guard, kb_buffer** buffer);

/* ---- Thread blocks on the CPU ---- */

#define KB_MAX_SHARED_BYTES (227 * 1024)

/* The block that an OS thread is running. The runtime keeps more behind it. */
typedef struct kb_block {
  uint32_t index[3];
  uint32_t end; /* The OS thread also has the blocks up to this index[0]. */
  const struct kb_grid* grid;
  /* Version 3. The x, y and z of threadIdx, each by a thread's rank, for whole warps. */
  const uint16_t* thread_index[3];
  uint32_t row_lanes; /* 32, 16 or 1: each aligned run of this many threads is in one row. */
} kb_block;

/* Runs the block's threads in order, starting at `first`. Returns after the last, or after one that has waited.
 * If it has run a whole block, it may advance index[0] and go on. */
typedef void (*kb_threads_entry)(kb_block* block, uint32_t first);

typedef struct kb_grid {
  kb_launch_config config;
  kb_threads_entry entries[3]; /* By KB_ISA_*. */
  const void* closure;
  const char* name;
  kb_fault* fault;
  void** state; /* A slot for the runtime, null at first, for each kernel. */
} kb_grid;

/* Returns when all blocks are done. */
KB_API kb_status KB_CALL kb_run_grid(const kb_grid* grid);

/* Waits for the block's threads that have not returned. Gives the count of those with a vote. */
KB_API uint32_t KB_CALL kb_block_barrier(kb_block* block, uint32_t thread, uint32_t vote, const char* file,
                                         int32_t line);

enum {
  KB_WARP_SHUFFLE = 0, /* Gives the value of lane `source`, or 0 if that takes no part. */
  KB_WARP_BALLOT = 1,  /* Gives the lanes whose value is not 0. */
  KB_WARP_MATCH = 2    /* Gives the lanes that have the same value, and in the upper half all that took part. */
};

typedef struct kb_warp_request {
  uint64_t value;
  uint32_t mask;
  uint32_t operation;
  uint32_t source;
  int32_t line;
  const char* file;
} kb_warp_request;

/* Waits for the lanes in the mask that have not returned. */
KB_API uint64_t KB_CALL kb_block_warp(kb_block* block, uint32_t thread, const kb_warp_request* request);

/* Ends the launch with an error, where a GPU would trap. It does not return. The texts must outlive the call. */
KB_API void KB_CALL kb_block_fail(kb_block* block, const char* why, const char* file, int32_t line);

/* ---- Version 3: kernels that could overrun their stack, or wait for ever ---- */

/* Runs a tile of an index kernel on a stack of the runtime's, as blocks always are. A failure there fails the call. */
KB_API void KB_CALL kb_run_on_own_stack(kb_cpu_entry entry, const kb_launch* launch, const void* const* arguments);
/* These two end the launch with an error, as kb_block_fail does. They do nothing except on such a stack. */
/* Fails unless the stack has room for a function with this many bytes of locals. */
KB_API void KB_CALL kb_check_stack(int64_t bytes, const char* file, int32_t line);
/* Fails once a loop has got nowhere for some seconds. `since` is 0 at first, and then the last result. */
KB_API int64_t KB_CALL kb_check_wait(int64_t since, const char* file, int32_t line);

#ifdef __cplusplus
}
#endif

#endif
