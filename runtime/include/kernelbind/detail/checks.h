// The checks that --checks turns on. The first failure claims the call's fault record, and the kernel goes on with a
// harmless value: a GPU thread cannot throw, and a trap would lose the device.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/failure.h>
#include <kernelbind/detail/index.h>
#include <kernelbind/detail/lanes.h>

#if KB_CHECKS && !KB_NVCC
#include <atomic>
#endif

namespace kb::inline KB_BACKEND::detail {

template <int N>
KB_INLINE bool is_inside(const index<N>& i, const shape<N>& extents) {
  bool inside = true;
  for (int axis = 0; axis < N; ++axis)
    inside &= static_cast<std::uint64_t>(i[axis]) < static_cast<std::uint64_t>(extents[axis]);
  return inside;
}

#if KB_CHECKS

#if KB_CLANG_CUDA
// The host sets this even if no kernel reads it, and Clang forgets that use in a precompiled header.
[[gnu::used]] static __device__ kb_fault* current_fault;
#elif KB_NVCC
static __device__ kb_fault* current_fault;
#else
inline thread_local kb_fault* current_fault;
#endif

struct site {
  const char* file;
  int line;
};

// What reports a failure stays out of a kernel's own code, whose registers and vectors it would take.
#if KB_NVCC
#define KB_REPORTER __host__ __device__ __noinline__ inline
#elif defined(__GNUC__)
#define KB_REPORTER __attribute__((cold, noinline)) inline
#else
#define KB_REPORTER inline
#endif

// Reports a failed check. In host code this throws. In a kernel it returns the call's fault record, for the caller to
// add details to, or null if an earlier failure has claimed the record.
KB_REPORTER kb_fault* report([[maybe_unused]] int kind, site where) {
  kb_fault* fault = nullptr;
#if KB_NVCC && defined(__CUDA_ARCH__)
  if (current_fault && atomicCAS(&current_fault->kind, KB_FAULT_NONE, kind) == KB_FAULT_NONE) fault = current_fault;
#else
  if (current_call) {
    fail(KB_ERROR_DEVICE, "%s:%d: %s", where.file, where.line,
         kind == KB_FAULT_DIVISION ? "integer division by zero" : "a check failed");
  }
#if !KB_NVCC
  std::int32_t none = KB_FAULT_NONE;
  if (current_fault && std::atomic_ref(current_fault->kind).compare_exchange_strong(none, kind)) fault = current_fault;
#endif
#endif
  if (!fault) return nullptr;
  fault->line = where.line;
  for (unsigned k = 0; k + 1 < sizeof fault->file && where.file[k] != '\0'; ++k) fault->file[k] = where.file[k];
  return fault;
}

// Reports a bad subscript. It takes plain numbers, as a reference would force its value into memory on every access.
template <class... Numbers>
KB_REPORTER void report_bounds(const char* file, int line, Numbers... index_then_extents) {
  kb_fault* fault = report(KB_FAULT_BOUNDS, {file, line});
  if (!fault) return;
  const std::int64_t numbers[] = {index_then_extents...};
  fault->rank = sizeof...(Numbers) / 2;
  for (int axis = 0; axis < fault->rank; ++axis) {
    fault->index[axis] = numbers[axis];
    fault->extents[axis] = numbers[fault->rank + axis];
  }
}

template <int N>
KB_INLINE void report_outside(const index<N>& i, const shape<N>& extents, site where) {
  if constexpr (N == 1) report_bounds(where.file, where.line, i[0], extents[0]);
  if constexpr (N == 2) report_bounds(where.file, where.line, i[0], i[1], extents[0], extents[1]);
  if constexpr (N == 3) report_bounds(where.file, where.line, i[0], i[1], i[2], extents[0], extents[1], extents[2]);
}

template <int N>
KB_INLINE bool check_bounds(const index<N>& i, const shape<N>& extents, site where) {
  const bool inside = is_inside(i, extents);
  if (KB_RARELY(!inside)) report_outside(i, extents, where);
  return inside;
}

// Checks that `count` elements from `start` on are among `size`.
KB_INLINE bool check_stretch(std::int64_t start, std::int64_t count, std::int64_t size, site where) {
  const bool inside = start >= 0 && count >= 0 && count <= size - start;
  if (KB_RARELY(!inside)) report(KB_FAULT_ARGUMENT, where);
  return inside;
}

#if (KB_LANES || KB_CLANG_CUDA) && !defined(__CUDA_ARCH__)
// A division by zero in host code that KB_DIVISOR did not see. The call fails when its code has ended.
inline thread_local site late_division;

// The built-in compiler calls this before any division by zero, in macros and headers too. Its callers do not expect
// an exception.
[[gnu::used, gnu::cold]] static void divided_by_zero(const char* file, int line) noexcept __asm__("kb_divided_by_zero");
static void divided_by_zero(const char* file, int line) noexcept {
  if (!current_call) {
    report(KB_FAULT_DIVISION, {file, line});
  } else if (!late_division.file) {
    late_division = {file, line};
  }
}
#define KB_HAS_LATE_DIVISION
#endif

// Harmless memory that is read or written in place of an element that is out of range.
template <class T>
KB_INLINE T& scratch() {
  alignas(T) static unsigned char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

// A subscript with the file and line of the expression that it is in, for the message about a bad one.
template <class T>
struct located {
  template <class From>
    requires std::is_convertible_v<From, T>
  KB_INLINE constexpr located(From from, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : value(static_cast<T>(from)), where{file, line} {}
  // For v[{row, column}].
  KB_INLINE constexpr located(std::int64_t row, std::int64_t column, const char* file = __builtin_FILE(),
                              int line = __builtin_LINE())
      : value(row, column), where{file, line} {}
  KB_INLINE constexpr located(std::int64_t plane, std::int64_t row, std::int64_t column,
                              const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : value(plane, row, column), where{file, line} {}

  T value;
  site where;
};

// Reports an integer divisor of zero, and gives 1 in its place so that the kernel can go on.
template <class T>
KB_INLINE constexpr T divisor(T value, site where) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    if (value == T{}) {
      report(KB_FAULT_DIVISION, where);
      return static_cast<T>(1);
    }
  }
  return value;
}

KB_INLINE constexpr index<1> divisor(const index<1>& value, site where) { return index<1>(divisor(value[0], where)); }

template <class T>
using subscript = located<T>;
#define KB_SUBSCRIPT(name) name.value
#define KB_SITE(name) , name.where
// Two last parameters that receive the caller's place.
#define KB_CALLER , const char *file = __builtin_FILE(), int line = __builtin_LINE()

#else

template <class T>
using subscript = T;
#define KB_SUBSCRIPT(name) name
#define KB_SITE(name)
#define KB_CALLER

// A GPU gives some value for a divisor of zero, where x86 would end the process.
template <class T>
KB_INLINE constexpr T divisor(T value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    if (value == T{}) return static_cast<T>(1);
  }
  return value;
}

KB_INLINE constexpr index<1> divisor(const index<1>& value) { return index<1>(divisor(value[0])); }

#endif

}  // namespace kb::inline KB_BACKEND::detail

// In kernel code, the tool wraps each divisor in KB_DIVISOR and replaces each assert with KB_ASSERT.
#if KB_CHECKS
#define KB_DIVISOR(...) ::kb::detail::divisor(__VA_ARGS__, {__FILE__, __LINE__})
#define KB_ASSERT(...) ((__VA_ARGS__) ? void() : void(::kb::detail::report(KB_FAULT_ASSERTION, {__FILE__, __LINE__})))
#else
#if KB_NVCC || KB_LANES
#define KB_DIVISOR(...) (__VA_ARGS__)
#else
#define KB_DIVISOR(...) ::kb::detail::divisor(__VA_ARGS__)
#endif
#define KB_ASSERT(...) static_cast<void>(sizeof(!(__VA_ARGS__)))
#endif
