// An export's name, parameters and result.
#pragma once

#include <optional>

#include "analysis/signature/types.h"

namespace kbt {

// Imports the signature of an index kernel, a __global__ kernel or a host function. Returns nothing after an error.
std::optional<Callable> import_signature(const Unit& unit, TypeImporter& types, const clang::FunctionDecl& function,
                                         Callable::Kind kind);

// An export with its names, its place and its comment, and nothing else yet.
Callable declare(const Unit& unit, const clang::NamedDecl& decl, Callable::Kind kind);

// The function itself, or the explicit instantiations of a template, which must have some.
std::vector<const clang::FunctionDecl*> explicit_instances(const Unit& unit, const clang::FunctionDecl& function);

// Reports why the function cannot be called from outside its source, if there is a reason.
bool check_callable(const Unit& unit, const clang::FunctionDecl& function);

}  // namespace kbt
