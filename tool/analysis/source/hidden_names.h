// Generated code puts the user's declarations in a namespace. A function there hides all others of its name that the
// global namespace has, where in the user's own text they were overloads of each other. This undoes that.
#pragma once

#include "analysis/source/clang_messages.h"

namespace kbt {

// Records where the hidden functions must be named again.
void keep_functions_visible(const Unit& unit);

// Every source sees CUDA's names. This says so in each error about a declaration of the user's that clashes with one.
void explain_clashes_with_cuda(const Unit& unit, ClangMessages& messages);

}  // namespace kbt
