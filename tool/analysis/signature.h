// A kernel's name, rank and parameters.
#pragma once

#include <optional>

#include "analysis/types.h"

namespace kbt {

// Empty after an error.
std::optional<Kernel> import_signature(const Unit& unit, TypeImporter& types, const clang::FunctionDecl& function);

}  // namespace kbt
