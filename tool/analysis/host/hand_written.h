// Exports that keep their name and their signature.
#pragma once

#include <optional>

#include "analysis/program.h"

namespace kbt {

bool is_hand_written(const Program& program, const clang::FunctionDecl& function);
// Its signature alone. Empty after an error.
std::optional<Callable> import_hand_written(Program& program, const clang::FunctionDecl& function);

}  // namespace kbt
