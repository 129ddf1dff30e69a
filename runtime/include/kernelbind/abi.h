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

enum { KB_FAULT_NONE = 0, KB_FAULT_BOUNDS = 1, KB_FAULT_DIVISION = 2, KB_FAULT_ASSERTION = 3 };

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

/* In each entry point, arguments[k] points to a value or a kb_operand. */
typedef void (*kb_cpu_entry)(const kb_launch* launch, const void* const* arguments);
/* Returns the position of the kb::require that failed, or -1. Writes kb::over's extents to range. */
typedef int32_t (*kb_prologue)(const void* const* arguments, int64_t* range, kb_fault* fault);

enum { KB_ISA_BASELINE = 0, KB_ISA_AVX2 = 1, KB_ISA_AVX512 = 2 };

typedef struct kb_cpu_code {
  kb_prologue prologue;     /* May be null. */
  kb_cpu_entry distinct[3]; /* By KB_ISA_*. */
  kb_cpu_entry aliased[3];  /* For calls in which two views are the same memory. */
} kb_cpu_code;

enum {
  KB_CUDA_PLAIN = 0,  /* An index a thread. */
  KB_CUDA_NARROW = 1, /* The same, where all indices, extents and strides are below KB_NARROW_LIMIT. */
  KB_CUDA_PACKED = 2, /* `lanes` adjacent indices a thread; count[2] is then in threads. */
  KB_CUDA_STACKED = 3 /* `lanes` rows a thread, and narrow; count[1] is then in threads. */
};
#define KB_NARROW_LIMIT (1 << 30)

typedef struct kb_cuda_code {
  /* Gives the current context's CUfunction, or null if there is no such variant. Returns null or an error. */
  const char* (*resolve)(int32_t variant, void** function);
  int32_t lanes;
} kb_cuda_code;

enum {
  KB_VIEW_WRITTEN = 1 << 0,
  KB_VIEW_ELEMENTWISE = 1 << 1, /* Index i touches element i alone. */
  KB_VIEW_OVERWRITTEN = 1 << 2, /* Index i assigns element i before any other use. */
  KB_VIEW_DISCARDED = 1 << 3,
  KB_VIEW_IS_RANGE = 1 << 4,     /* Its shape is the range. */
  KB_VIEW_COVERS_RANGE = 1 << 5, /* Its shape must be at least the range. */
  KB_VIEW_DENSE = 1 << 6,        /* Its rows must arrive unpadded. */
  KB_VIEW_SHAPE_ONLY = 1 << 7    /* No element is touched. */
};

typedef struct kb_parameter {
  const char* name;
  int32_t rank; /* 0 for a value. */
  int32_t size; /* Of the value, or of an element. */
  int32_t alignment;
  uint32_t flags; /* KB_VIEW_* */
} kb_parameter;

typedef struct kb_requirement {
  const char* text;
  int32_t parameter; /* The first that it mentions, or -1. */
} kb_requirement;

enum {
  KB_KERNEL_HAS_LOOPS = 1 << 0,     /* An index may take any amount of time. */
  KB_KERNEL_USES_POSITION = 1 << 1, /* i is more than the subscript of element-wise views. */
  KB_KERNEL_PRINTS = 1 << 2
};

#define KB_MAX_PARAMETERS 64

typedef struct kb_kernel {
  const char* name;
  int32_t rank;
  uint32_t flags; /* KB_KERNEL_* */
  int32_t parameter_count;
  const kb_parameter* parameters;
  const kb_requirement* requirements;
  const kb_cpu_code* cpu;
  const kb_cuda_code* cuda; /* Null in a build without CUDA. */
  void** state;             /* A slot for the runtime, null at first. */
} kb_kernel;

struct kb_library {
  int32_t abi_version;
  int32_t debug;
  uint64_t checksum;
  const char* name;
  const kb_kernel* probe; /* Any kernel: a GPU that loads this one can use the library. */
  void** state;           /* A slot for the runtime, null at first. */
};

/* Checks a call, places its data and runs it. arguments[k] points to a value or a kb_view. */
KB_API kb_status KB_CALL kb_run(const kb_library* library, const kb_kernel* kernel, kb_stream* stream,
                                const void* const* arguments);

#ifdef __cplusplus
}
#endif

#endif
