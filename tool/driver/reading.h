// Analyses the sources with the C and C++ headers of the compiler that will build them.
#pragma once

#include <vector>

#include "compile/installation.h"
#include "driver/options.h"
#include "model/diagnostic.h"
#include "model/library.h"

namespace kbt {

// The result is empty if there are no such headers.
std::vector<Source> read_sources(const Options& options, const Installation& installation, Diagnostics& diagnostics);

}  // namespace kbt
