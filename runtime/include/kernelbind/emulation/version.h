// The version of CUDA that a source sees where the tool or the CPU's compiler stands in for nvcc.
#pragma once

#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define CUDART_VERSION 13000
