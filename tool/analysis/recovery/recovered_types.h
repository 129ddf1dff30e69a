// Clang recovers from an unknown name by guessing: a typedef of it becomes `int`, and a field of that type is skipped.
// No such guess may reach the signature of an export.
#pragma once

#include "analysis/recovery/declarations.h"

namespace kbt {

// Marks as invalid each type and each function of the declaration whose meaning an error at that place may have
// changed. An error inside a function's body changes neither.
void distrust_declarations_at(const Unit& unit, const Declaration& declaration, clang::SourceLocation error);

// Whether the type is spelled through a typedef that Clang guessed at.
bool is_guessed(clang::QualType type);
// Whether an instantiation's arguments may be guesses. Their spelling is lost,
// so the code that asks for it is the evidence.
bool may_be_guessed(const clang::FunctionDecl& instance, const Declarations& declarations);

}  // namespace kbt
