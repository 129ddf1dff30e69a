// The data of the templates for the C layer: library.g.h, library.exports.g.cpp and library.def.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"

namespace kbt {

Json c_data(const Library& library, const Interface& interface);

}  // namespace kbt
