// The data of the templates for one source: source.g.cpp and source.g.cu.
#pragma once

#include "abi/exports.h"
#include "emit/render.h"
#include "rewrite/inline_source.h"

namespace kbt {

// Whether the source may hold a kb::launch of the kernel.
bool can_be_launched(const Source& source, const Callable& callable);
// The function that writes one source's copy of a __constant__ variable.
std::string writer_name(const Library& library, const Interface& interface, const Source& source,
                        const Callable& setter);

Json source_data(const Library& library, const Interface& interface, const Source& source, Backend backend);

}  // namespace kbt
