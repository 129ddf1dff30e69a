// An index kernel's range comes from kb::over, or else from the views that it subscripts by its index.
#pragma once

#include "model/diagnostic.h"
#include "model/library.h"

namespace kbt {

// Reports each index kernel that has neither. Call once the readings are merged, because one of them may be enough.
void check_ranges(const Source& source, Diagnostics& diagnostics);

}  // namespace kbt
