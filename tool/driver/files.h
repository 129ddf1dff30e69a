// The tool's inputs and outputs on disk.
#pragma once

#include <filesystem>
#include <vector>

#include "driver/options.h"
#include "emit/emit.h"
#include "model/diagnostic.h"

namespace kbt {

// Reports each source that cannot be read, or whose outputs would have the same names as another's.
void check_sources(const Options& options, Diagnostics& diagnostics);
// The deepest folder that holds all the sources.
std::filesystem::path common_root(const Options& options);

// Writes what changed and the depfile, and removes the outputs of sources that are gone. No file changes unless all
// could be written, and one that kernelbind did not generate is never replaced.
void write_outputs(const Options& options, const Library& library, const std::vector<OutputFile>& outputs,
                   Diagnostics& diagnostics);
// Prints a diff and reports an error for each file that write_outputs would change.
void check_outputs(const Options& options, const std::vector<OutputFile>& outputs, Diagnostics& diagnostics);

}  // namespace kbt
