// A source with __global__ kernels was written for nvcc alone. The tool and the CPU's compiler read it as the oldest
// GPU would. __NVCC__ stays undefined, so that such a source can still tell the two back ends apart.
#pragma once

#include <kernelbind/kernel.h>

// nvcc includes these by itself.
#include <assert.h>
#include <limits.h>
#include <time.h>

#include <kernelbind/emulation/version.h>

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750

// It includes these too, and helper headers test their guards.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
