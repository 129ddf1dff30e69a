// The data of templates/library.g.cs.inja, except for `banner`, the opening comment's line, which emit.cpp adds.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"
#include "model/library.h"

namespace kbt {

Json csharp_data(const Library& library, const Interface& interface);

}  // namespace kbt
