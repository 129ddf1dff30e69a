// The data of templates/library.g.cs.inja. emit adds `banner`, one line of text that must be in the opening comment.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"
#include "model/library.h"

namespace kbt {

Json csharp_data(const Library& library, const Interface& interface);

}  // namespace kbt
