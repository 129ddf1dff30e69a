// The part of the C library that the driver gives to device code.
#pragma once

#include <kernelbind/built_in/maths.h>

#include <assert.h>

extern "C" {
// Clang turns a call of printf into one of vprintf.
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* memory) __attribute__((nothrow));
__device__ void __assertfail(const char* text, const char* file, unsigned line, const char* function, size_t char_size);
}

// What glibc's assert calls.
static KB_INTRINSIC void __assert_fail(const char* text, const char* file, unsigned line, const char* function) {
  __assertfail(text, file, line, function, sizeof(char));
}

static KB_INTRINSIC clock_t clock() { return static_cast<clock_t>(clock64()); }

// A using-declaration names only the overloads that come before it.
namespace std {
using ::clock, ::free, ::malloc, ::memcpy, ::memset, ::printf;
}

// Clang's wrapper of this header defines new and delete over the malloc above.
#include <new>
