// One parameter of an export: a value, a view, a texture or a reducer.
#pragma once

#include <optional>

#include "analysis/signature/types.h"

namespace kbt {

// Imports a parameter of an index kernel, a __global__ kernel or a host function. Returns nothing after an error.
std::optional<Parameter> import_parameter(const Unit& unit, TypeImporter& types, const clang::ParmVarDecl& decl,
                                          Callable::Kind kind);

// A parameter with its name and its place, and nothing else yet.
Parameter declare(const Unit& unit, const clang::ParmVarDecl& decl);

bool is_mutable_reference(clang::QualType type);

}  // namespace kbt
