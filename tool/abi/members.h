// The constants of a library, as members of its C# class.
#pragma once

#include "abi/exports.h"

namespace kbt {

// Fills in `interface.constants`. The exports must have their methods' names.
void collect_constants(const Library& library, Interface& interface, Diagnostics& diagnostics);

}  // namespace kbt
