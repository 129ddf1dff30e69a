// The compiling step of `kernelbind build`, which runs cmake/standalone/build.cmake on the generated files.
#pragma once

#include "driver/installation.h"
#include "driver/options.h"
#include "model/diagnostic.h"

namespace kbt {

// The folder of the CMake tree and the precompiled headers, which make the next build faster.
std::filesystem::path work_folder(const Options& options);

// Compiles the files that were generated in options.output, and leaves the library and the runtime there.
// Reports a failure as Code::build_failed.
void build(const Options& options, const Installation& installation, Diagnostics& diagnostics);

}  // namespace kbt
