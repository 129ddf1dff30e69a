// Stands in for cuFFT's header where nvcc is not the compiler. It has only the types that signatures and kernels use.
#pragma once

#include <cuComplex.h>

using cufftHandle = int;
using cufftReal = float;
using cufftDoubleReal = double;
using cufftComplex = cuComplex;
using cufftDoubleComplex = cuDoubleComplex;
