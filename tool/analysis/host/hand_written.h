// Exports that keep their name and their signature.
#pragma once

#include <optional>

#include "analysis/program.h"

namespace kbt {

bool is_hand_written(const Program& program, const clang::FunctionDecl& function);
// The names that a function is exported by: its own, or those that a .def file gives it.
std::vector<std::string> exported_names(const Program& program, const clang::FunctionDecl& function);
// Imports the signature, and no facts about the body. Returns nothing after an error.
std::optional<Callable> import_hand_written(Program& program, const clang::FunctionDecl& function,
                                            const std::string& exported_name);

}  // namespace kbt
