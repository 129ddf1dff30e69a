// The second half of `kernelbind build`.
#pragma once

#include "driver/installation.h"
#include "driver/options.h"
#include "model/diagnostic.h"

namespace kbt {

// Where a build keeps what it needs to be faster next time.
std::filesystem::path work_folder(const Options& options);

// Compiles the files that were generated in options.output, and leaves the library and the runtime there.
// Reports a failure as Code::build_failed.
void build(const Options& options, const Installation& installation, Diagnostics& diagnostics);

}  // namespace kbt
