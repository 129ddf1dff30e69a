// The tool's inputs and outputs on disk.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "driver/options.h"
#include "emit/emit.h"
#include "model/diagnostic.h"

namespace kbt {

// The text of a depfile.
std::string make_rule(const std::filesystem::path& target, const std::set<std::string>& inputs);

// Reports each source that cannot be read, or whose outputs would have the same names as another's.
void check_sources(const Options& options, Diagnostics& diagnostics);

// Writes what changed and the depfile, and removes the outputs of sources that are gone. No file changes unless all
// could be written, and one that kernelbind did not generate is never replaced.
void write_outputs(const Options& options, const Library& library, const std::vector<OutputFile>& outputs,
                   Diagnostics& diagnostics);
// Prints a diff and reports an error for each file that write_outputs would change.
void check_outputs(const Options& options, const std::vector<OutputFile>& outputs, Diagnostics& diagnostics);

}  // namespace kbt
