// Stands in for the CUDA header of this name where nvcc is not the compiler.
#include <kernelbind/emulation/vocabulary.h>
