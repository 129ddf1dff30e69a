// Puts a file's code, but not the system's headers, in a namespace.
//
// Both back ends compile the same functions, and sources need not agree on their helpers' names. Without a namespace
// for each, the linker would merge them.
#pragma once

#include <string>
#include <vector>

#include "rewrite/text_edit.h"

namespace kbt {

// The file starts and ends outside the namespace, and so does each #include at its top level.
std::vector<TextEdit> scope_edits(const SourceFile& file, const std::string& name);

}  // namespace kbt
