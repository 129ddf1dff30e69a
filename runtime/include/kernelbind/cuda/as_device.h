// A source with __global__ kernels was written for nvcc alone. The tool and the CPU's compiler read it as the oldest
// GPU would. __NVCC__ stays undefined, so that such a source can still tell the two back ends apart.
#pragma once

#include <kernelbind/kernel.h>

// nvcc includes these by itself.
#include <assert.h>
#include <limits.h>
#include <time.h>

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDA_ARCH__ 750
#define CUDART_VERSION 13000

// It includes these too, and helper headers test their guards.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
