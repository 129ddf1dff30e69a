// Stands in for the CUDA header of this name where nvcc is not the compiler. Libraries test its version.
#include <kernelbind/emulation/vocabulary.h>

#ifdef __CUDACC__
#define CUDA_VERSION 13000
#endif
