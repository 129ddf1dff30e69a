// Which compiler builds a library: the built-in one, or the system's.
#pragma once

#include <optional>
#include <string>

#include "compile/installation.h"
#include "compile/request.h"

namespace kbt {

// Why the system's compiler is to build `request`, in words that follow "because"; nothing if the built-in one is.
// Under `auto`, a source that the built-in compiler then rejects is one more reason: see build.cpp.
std::optional<std::string> reason_for_system(const Request& request, const Installation& installation);

// The error for a request that asks for the built-in compiler, and that it cannot build.
std::optional<std::string> refusal_of_built_in(const Request& request, const Installation& installation);

// Adds to a failure of the system's compiler why that was used, unless the user chose it.
std::string with_reason(const std::string& failure, const Request& request, const std::string& reason);

}  // namespace kbt
