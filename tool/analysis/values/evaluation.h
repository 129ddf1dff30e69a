// Turns what Clang can evaluate at build time into the bytes that C# gets.
#pragma once

#include <optional>

#include "analysis/signature/types.h"

namespace kbt {

// The value as it lies in memory, or nothing if it holds an address.
std::optional<Bytes> bytes_of(const clang::ASTContext& ast, const clang::APValue& value, clang::QualType type);
// The characters of a `const char*`, a char array that ends with its only zero, or a std::string_view. Empty for any
// other value, and for text that is not UTF-8.
std::optional<Bytes> text_of(const clang::ASTContext& ast, const clang::APValue& value, clang::QualType type);

// Whether the expression's value may depend on what Clang guessed about a name of the CUDA toolkit.
bool rests_on_guess(const clang::Expr* expression);

// Takes the importer's definitions, and adds each struct's Definition::initial_value. That may instantiate templates,
// so it comes after all else that reads the AST.
std::vector<Definition> take_definitions_with_values(const Unit& unit, TypeImporter& types);

}  // namespace kbt
