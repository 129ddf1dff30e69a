// Two edits of the same text cannot both be made, and to drop one would change what the code means.
#pragma once

#include "model/diagnostic.h"
#include "model/library.h"

namespace kbt {

// Reports each place where edits overlap, on either back end. Only a source without any can be written.
void check_for_overlaps(const Source& source, Diagnostics& diagnostics);

}  // namespace kbt
