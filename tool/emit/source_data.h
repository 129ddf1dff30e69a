// The data of the templates for one source: source.g.cpp and source.g.cu.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"
#include "rewrite/inline_source.h"

namespace kbt {

Json source_data(const Library& library, const Interface& interface, const Source& source, Backend backend);

}  // namespace kbt
