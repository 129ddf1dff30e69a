// The main phase: parses a source as one back end sees it, and imports its exports.
#pragma once

#include <optional>

#include "analysis/source/input.h"

namespace kbt {

// Empty if the source does not compile. After any other error the result lacks the exports that had one.
std::optional<Source> read(const Input& input, View view, Diagnostics& diagnostics);

}  // namespace kbt
