// What a __global__ kernel does with its texture and surface objects. CUDA fixes an object's rank, and whether it
// gives integers or floats, when the object is made; so the runtime must know which to pass.
#pragma once

#include "analysis/recovery/declarations.h"
#include "analysis/signature/types.h"

namespace kbt {

// Fills in the rank, the type and the use of each such parameter. Returns false after an error.
bool import_texture_objects(const Unit& unit, TypeImporter& types, const Declarations& declarations,
                            const clang::FunctionDecl& function, Callable& kernel);

}  // namespace kbt
