// A source's part in linking: what it learns of the other sources, and what it tells them.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Finds what each declaration needs of other sources, and takes on what that demands. Call before importing any export.
void take_in_links(Program& program);

// What running the declaration itself demands, with what it needs of other sources.
Demands demands_of(const Unit& unit, const Declaration& declaration);

// Fills in the source's symbols. Call after the CPU's text is chosen.
void describe_symbols(const Program& program);

}  // namespace kbt
