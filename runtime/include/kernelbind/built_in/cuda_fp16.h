// Stands in for the CUDA header of this name in the built-in compiler.
#include <kernelbind/built_in/halves.h>
