// The types of a library's interface.
#pragma once

#include "abi/exports.h"
#include "abi/names.h"

namespace kbt {

// Fills in `mirrors` and `mirror_of`, but for the names that C shares with the exports.
void collect_mirrors(const Library& library, Interface& interface, Diagnostics& diagnostics);
// Gives those names, and fills in `vectors`. They yield to what is in `globals`.
void name_c_types(const Library& library, Interface& interface, NameScope& globals);

}  // namespace kbt
