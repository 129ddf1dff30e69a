// Mirrors: the C and C# counterparts of the structs, enums and handles that a library's exports use.
#pragma once

#include "abi/exports.h"
#include "abi/names.h"

namespace kbt {

// Fills in `interface.mirrors`, `mirror_of` and `mapped`, except for the C names of types and enumerators.
void collect_mirrors(const Library& library, Interface& interface, Diagnostics& diagnostics);
// Names the types and enumerators in C, and fills in `interface.vectors`. C has one scope for these and the exports,
// so they avoid the names already in `globals`.
void name_c_types(const Library& library, Interface& interface, NameScope& globals);

}  // namespace kbt
