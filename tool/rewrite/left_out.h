// Takes out of the CPU's text the declarations that are not for the CPU.
#pragma once

#include <vector>

#include "rewrite/text_edit.h"

namespace kbt {

// Replaces the edits inside those declarations by their removal. The directives among them stay.
void leave_out_for_cpu(const SourceFile& file, std::vector<TextEdit>& edits);

// Whether the CPU's text lacks the #include whose line starts there.
bool is_include_left_out(const SourceFile& file, unsigned line);

}  // namespace kbt
