// What C# checks of a type that --map-type names. Mapping/FlatField.cs in the runtime reads the description.
#pragma once

#include "emit/csharp_types.h"
#include "emit/render.h"

namespace kbt {

// The data of one call of MappedType.Check, in library.g.cs.inja.
Json csharp_mapped(const MappedType& mapped, const Interface& interface, const CSharpTypes& types);

}  // namespace kbt
