// The names after --map-type that only Clang can resolve.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// Fills in Source::type_aliases. A struct's or an enum's own name needs no entry, as the model has it.
void resolve_type_aliases(const Unit& unit, const Selection& selection);

}  // namespace kbt
