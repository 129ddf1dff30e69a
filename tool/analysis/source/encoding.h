// Finds where a file's encoding would change its code.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// In Shift JIS, GBK and Big5 the second byte of a character can be that of a backslash. At the end of a `//` comment,
// compilers then take the next line as part of the comment. This reports each line of code that is lost so.
void check_encoding(const Unit& unit, clang::FileID file, llvm::function_ref<bool(unsigned)> is_skipped);

}  // namespace kbt
