// The edits for what only nvcc understands.
#pragma once

#include <vector>

#include "rewrite/edit.h"

namespace kbt {

// Of launches, and on the CPU of dynamic shared memory.
std::vector<Edit> cuda_syntax_edits(const SourceFile& file, Backend backend);

// Removes the declarations that are not for the CPU, with their edits. The directives among them stay.
void leave_out_for_cpu(const SourceFile& file, std::vector<Edit>& edits);

// Whether the place is inside such a declaration.
bool is_left_out(const SourceFile& file, unsigned offset);

}  // namespace kbt
