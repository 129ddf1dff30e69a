// The GPU code of built-in libraries. Each source registers its PTX and its names when its library is loaded, and a GPU
// loads that source as a module when it first needs one of them.
#pragma once

#include "backends/cuda/gpu.h"

namespace kbrt::cuda {

// As in kb_cuda_api. These never call the driver: they run while a library loads, and while the process exits.
void* add_source(const void* library, const char* texts) noexcept;
void add_symbol(void* source, const void* address, const char* name) noexcept;
void remove_source(void* source) noexcept;

// Throws, and says what is too old, unless each of the library's sources has a text for the GPU. Needs no context.
void check_targets(Gpu& gpu, const void* library);

// The functions below need the GPU's context, and throw a DriverError.

// Throws if the driver cannot compile the library. It keeps nothing, and compiles as little as it can.
void try_compiling(Gpu& gpu, const void* library);

// `address` is the one that add_symbol was given. These two compile its source if the GPU has not yet.
Function load_function(Gpu& gpu, const void* address);

struct Variable {
  char* memory;
  std::size_t bytes;
};
Variable load_variable(Gpu& gpu, const void* address);

}  // namespace kbrt::cuda
