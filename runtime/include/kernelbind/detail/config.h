// Which compiler is reading the kernel vocabulary:
//
//                     the tool   the system's compiler   the built-in compiler
//   for the CPU       KB_PARSE   none of these           KB_LANES
//   for a GPU                    KB_NVCC                 KB_NVCC and KB_CLANG_CUDA
#pragma once

// KB_NVCC means that this is the GPU back end's copy of a source, compiled by nvcc or by the built-in compiler.
// __CUDACC__ alone does not tell, because the tool (KB_PARSE) also defines it, to see the user's GPU branches.
// KB_BACKEND names an inline namespace, which keeps the linker from merging one back end's copy of a function with the
// other's.
#if defined(__CUDACC__) && !defined(KB_PARSE)
#define KB_NVCC 1
#define KB_BACKEND on_cuda
#define KB_INLINE __host__ __device__ __forceinline__
#else
#define KB_NVCC 0
#define KB_BACKEND on_cpu
#define KB_INLINE inline
#endif

// KB_CLANG_CUDA means the built-in GPU compiler. KB_ON_GPU keeps its statements only in that compiler's device code,
// which lets a function that the CPU shares begin with the GPU's own instruction.
#if KB_NVCC && defined(__clang__) && defined(__CUDA__)
#define KB_CLANG_CUDA 1
#else
#define KB_CLANG_CUDA 0
#endif
#if KB_CLANG_CUDA && defined(__CUDA_ARCH__)
#define KB_ON_GPU(...) __VA_ARGS__
#else
#define KB_ON_GPU(...)
#endif

// An annotation for the tool. Compilers see nothing.
#ifdef KB_PARSE
#define KB_ANNOTATE(text) __attribute__((annotate(text)))
#else
#define KB_ANNOTATE(text)
#endif

// Marks the CPU's version of a function that CUDA declares __device__ alone. Its callers cannot be __host__.
#define KB_DEVICE_ONLY KB_ANNOTATE("kb::device_only")

// Marks a function that only host code may call, such as kb::copy. The tool refuses a call of it from a kernel.
#define KB_IN_HOST_FUNCTION KB_ANNOTATE("kb::in_host_function")

// Marks a function of ours whose body the tool reads as it does the user's, to find its loops and what it calls.
#define KB_ANALYSED KB_ANNOTATE("kb::analysed")

// Marks a function of CUDA's that plain C++ may well define itself, as it often does `max`. The tool reads ours as a
// template, to which the user's function is preferred; the first parameter keeps `max<int>` from naming it. A compiler
// needs no such help, because generated code has the user's function in a namespace. The functions that nvcc
// calls after the user's code, such as normcdf(double), cannot be replaced.
#ifdef KB_PARSE
#define KB_REPLACEABLE template <int&... NeverGiven, class = void>
#else
#define KB_REPLACEABLE
#endif

// Gives a function or a variable another symbol, under the same name. MSVC has no such thing.
#if defined(__GNUC__) || defined(__clang__)
#define KB_TAGGED(tag) __attribute__((abi_tag(tag)))
#else
#define KB_TAGGED(tag)
#endif

// KB_DEBUG means unoptimised code, and KB_CHECKS that accesses, divisors and assertions are checked.
#ifndef KB_DEBUG
#define KB_DEBUG 0
#endif
#ifndef KB_CHECKS
#define KB_CHECKS KB_DEBUG
#endif

// KB_LANES means the built-in compiler's code for the CPU, whose passes run threads as the lanes of vectors.
#ifndef KB_LANES
#define KB_LANES 0
#endif
