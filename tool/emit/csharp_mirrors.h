// The data of templates/{struct,array,enum,handle}.cs.inja.
#pragma once

#include "emit/csharp_types.h"
#include "emit/render.h"

namespace kbt {

Json csharp_struct(const Mirror& mirror, const CSharpTypes& types);
Json csharp_enum(const Mirror& mirror);
Json csharp_handle(const Mirror& mirror);

}  // namespace kbt
