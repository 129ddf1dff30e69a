// Generated code puts the user's declarations in a namespace. This finds what must be done to keep their meaning.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

void anchor_scope_changes(const Unit& unit);

}  // namespace kbt
