// Makes a source with __global__ kernels, which was written for nvcc alone, take its GPU branches in the tool and on
// the CPU: it sees the macros of the oldest supported GPU. __NVCC__ stays undefined, so that it can still tell the two
// back ends apart.
#pragma once

#include <kernelbind/kernel.h>

// nvcc includes these by itself.
#include <assert.h>
#include <limits.h>
#include <time.h>

#include <kernelbind/emulation/version.h>

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750

// nvcc also includes cuda_runtime.h and driver_types.h, and helper headers test their include guards.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
