// The main phase: parses a source as one back end sees it, and imports its exports.
#pragma once

#include <optional>

#include "analysis/source/input.h"

namespace kbt {

struct Outcome {
  // The source is empty if it does not compile. After any other error it lacks the exports that had one.
  std::optional<Source> source;
  bool needs_old_cuda = false;   // It must be read again with the names that CUDA has dropped.
  bool needs_host_code = false;  // It must be read again as a source that has more than index kernels.
};

Outcome read(const Input& input, ParseSetup setup, Diagnostics& diagnostics);

}  // namespace kbt
