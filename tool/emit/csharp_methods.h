// The data of templates/method.cs.inja, and of the raw imports.
#pragma once

#include "emit/csharp_types.h"
#include "emit/render.h"

namespace kbt {

// Where a method leaves the values of a kernel's reducers.
enum class Results { returned, into_views };

Json csharp_method(const Export& exported, const CSharpTypes& types, Results results);
Json csharp_import(const Export& exported, const Function& function, const CSharpTypes& types);

}  // namespace kbt
