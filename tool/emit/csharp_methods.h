// The data of templates/method.cs.inja, and of the raw imports.
#pragma once

#include "emit/csharp_types.h"
#include "emit/render.h"

namespace kbt {

Json csharp_method(const Export& exported, const CSharpTypes& types);
Json csharp_import(const Export& exported, const Function& function, const CSharpTypes& types);

}  // namespace kbt
