// Generated code puts the user's declarations in a namespace. This finds those that must change, or stay outside it, to
// keep their meaning. hidden_names.h does the same for their uses.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

void anchor_scope_changes(const Unit& unit);

// Whether the declaration is a system header's, or extends what one declares, and so is outside that namespace.
bool stays_global(const Unit& unit, const clang::Decl& decl);

// The declaration's text, up to the semicolon if one follows it.
std::optional<Anchor> with_semicolon(const Unit& unit, const clang::Decl& decl);

// Where the run of top-level code starts that holds the text. That is after the last directive before it.
std::optional<unsigned> start_of_code(const Anchor& text);

}  // namespace kbt
