// Names for C++ types that mean the same from any scope and on every host.
#pragma once

#include <optional>
#include <string>

#include "analysis/source/clang.h"

namespace kbt {

// The fixed-width or pointer-sized typedef, as in "uint64_t", that the type is written with.
std::optional<std::string> standard_typedef(clang::QualType type);

std::string spell(const clang::ASTContext& ast, clang::QualType type);
// As in "<float, 3>".
std::string spell(const clang::ASTContext& ast, llvm::ArrayRef<clang::TemplateArgument> arguments);
// As in "::" or "::imaging::".
std::string spell_scope(const clang::ASTContext& ast, const clang::DeclContext* context);

// "vec" and "<std::int64_t, 3>" give "vec_int64_3".
std::string plain_name(const std::string& name, const std::string& arguments);

// The first template argument of `type`, with the typedef that it was written with where that is known.
clang::QualType written_argument(const clang::ASTContext& ast, clang::QualType type);

}  // namespace kbt
