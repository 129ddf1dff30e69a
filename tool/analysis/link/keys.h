// The keys by which one source's declaration finds another's definition.
#pragma once

#include <string>

#include "analysis/source/unit.h"

namespace kbt {

// The qualified name, followed for a function by its parameters' types. Generated code gives every definition a C++
// name, so `extern "C"` plays no part.
std::string symbol_key(const clang::ValueDecl& decl);

// Whether it is a function or a variable of the user's, which another source may define because this one does not.
bool is_undefined_symbol(const Unit& unit, const clang::ValueDecl& decl);
// Whether this source lacks the definition, and another source has it.
bool is_provided(const Unit& unit, const clang::ValueDecl& decl);

// Records that this source needs an undefined symbol, and returns its key.
std::string note_undefined(const Unit& unit, const clang::ValueDecl& decl, bool by_device_code);

// Whether it is a kernel, or something that only kernels can use.
bool is_device_symbol(const clang::ValueDecl& decl);

}  // namespace kbt
