// Stands in for the CUDA header of this name where nvcc is not the compiler. Libraries test CUDA_VERSION.
#include <kernelbind/emulation/vocabulary.h>

#ifdef __CUDACC__
#define CUDA_VERSION 13000
#endif
