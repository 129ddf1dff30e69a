// The last phase: joins two readings of a source. The GPU's branches may do other things than the CPU's and include
// other headers, but C# sees one declaration of each export, and both back ends get the same files.
#pragma once

#include "model/diagnostic.h"
#include "model/library.h"

namespace kbt {

// Adds to `source` what `other` saw, and reports what the two declare differently.
void merge(Source& source, const Source& other, Diagnostics& diagnostics);

}  // namespace kbt
