// `kernelbind explain`: what was inferred, and what closed each faster path.
#pragma once

#include <string>

#include "abi/exports.h"
#include "model/library.h"

namespace kbt {

std::string explain(const Library& library, const Interface& interface, bool as_json);

}  // namespace kbt
