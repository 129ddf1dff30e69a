// The one header of a kernel source.
#pragma once

#include <kernelbind/cuda/vocabulary.h>
#include <kernelbind/detail/config.h>
#include <kernelbind/detail/prologue.h>
#include <kernelbind/detail/view.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <limits>

/// Marks a function that runs once per index and becomes a C# method. Its first parameter is a kb::index.
#if KB_NVCC
#define KB_KERNEL __device__
#else
#define KB_KERNEL KB_ANNOTATE("kb::kernel")
#endif
