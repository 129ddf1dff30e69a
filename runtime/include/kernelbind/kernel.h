// The only header that a kernel source needs: the kb:: types, the annotations and CUDA's device vocabulary.
#pragma once

#include <kernelbind/detail/bins.h>
#include <kernelbind/detail/config.h>
#include <kernelbind/detail/host.h>
#include <kernelbind/detail/index_launcher.h>
#include <kernelbind/detail/more_atomics.h>
#include <kernelbind/detail/prologue.h>
#include <kernelbind/detail/random.h>
#include <kernelbind/detail/reducers.h>
#include <kernelbind/detail/sums.h>
#include <kernelbind/detail/texture.h>
#include <kernelbind/detail/vector_conversions.h>
#include <kernelbind/detail/view.h>
#include <kernelbind/detail/windows_spellings.h>
#include <kernelbind/emulation/vocabulary.h>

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

/// Marks a host function that becomes a C# method. Its views arrive on the call's device, where it launches kernels.
#define KB_EXPORT KB_ANNOTATE("kb::export")
/// Written after KB_EXPORT. Of the library's functions that are marked so, only one runs at a time.
#define KB_SERIAL KB_ANNOTATE("kb::serial")
