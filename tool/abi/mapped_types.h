// --map-type: the types for which C# has the user's own.
#pragma once

#include "abi/exports.h"

namespace kbt {

// Fills in `interface.mapped`, and says which mirrors C# still needs. The mirrors must have been collected.
void map_types(const Library& library, Interface& interface, Diagnostics& diagnostics);

}  // namespace kbt
