// The built-in compiler: from the generated files to a library, inside this process.
//
//   stem.g.cpp ----------------------------------> object --+
//   stem.g.cu --> a PTX text for each GPU target -> object --+--> link
//   LIB.exports.g.cpp ---------------------------> object --+
//
// commands gives Clang's flags for each arrow, clang_run runs Clang with the passes of passes/, and cache skips the
// runs whose inputs have not changed.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "compile/installation.h"
#include "compile/request.h"
#include "model/lane_report.h"

namespace kbt {

struct Compiled {
  std::vector<std::string> gpu_targets;  // As in compute_52; none if CUDA is off.
  std::set<std::string> inputs;          // The files that it was made from.
};

struct CompileFailure {
  std::vector<Diagnostic> errors;  // At least one, each at a place in the user's files if it has any.
  std::string missing_header;      // The header that was not found, if that is the cause.
};

// Hears how many of a build's steps are done, from one thread at a time. The last step is the link, and is not told.
using StepListener = std::function<void(std::size_t done, std::size_t total)>;

// `header_flags` choose the target and its C and C++ headers. `work` keeps what makes the next build faster.
// A file that cannot be read or written throws std::filesystem::filesystem_error. No failure touches the old library.
std::variant<Compiled, CompileFailure> compile(const Request& request, const Installation& installation,
                                               const std::vector<std::string>& header_flags,
                                               const std::filesystem::path& work, const StepListener& on_step);

// What becomes of the kernels in `texts`, which are generated .g.cpp files. One that does not compile adds nothing.
std::vector<LaneReport> report_lanes(const Request& request, const Installation& installation,
                                     const std::vector<std::string>& texts);

}  // namespace kbt
