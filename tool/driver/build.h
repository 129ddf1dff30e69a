// The compiling step of `kernelbind build`, and of the CMake and MSBuild rules.
#pragma once

#include "compile/installation.h"
#include "compile/request.h"
#include "driver/options.h"
#include "model/diagnostic.h"

namespace kbt {

// The folder of the objects and the precompiled headers, which make the next build faster.
std::filesystem::path work_folder(const Options& options);

// What compiling the files that are generated with these options takes.
Request request_for(const Options& options);

// Compiles the files that were generated in options.output, and leaves the library and the runtime there.
// Prints the summary, or reports the failure as Code::build_failed.
void build(const Options& options, const Installation& installation, Diagnostics& diagnostics);

// The same for the request.txt that a build rule wrote in the folder `work`.
void build_requested(const std::filesystem::path& work, const Installation& installation, Diagnostics& diagnostics);

}  // namespace kbt
