// Clang recovers from a typedef of an unknown type by making it `int`. No such guess may reach a signature.
#pragma once

#include "analysis/recovery/pieces.h"

namespace kbt {

// Whether the type is spelled through such a typedef.
bool is_guessed(clang::QualType type);
// The same for an instantiation's arguments. Their spelling is lost, so the code that asks for it is the evidence.
bool may_be_guessed(const clang::FunctionDecl& instance, const Pieces& pieces);

}  // namespace kbt
