// How types are spelled in the C layer.
#pragma once

#include <string>

#include "abi/exports.h"

namespace kbt {

// Whether it is a kb::indexed, whose `scalar` is that of its value. C# has one type of its own for those.
bool is_indexed(const Type& type);

std::string c_scalar(Scalar scalar);
// CUDA's name of a vector type, such as "float4".
std::string vector_name(const Type& vector);
std::string c_type(const Type& type, const Interface& interface);
// The type of a hand-written export's parameter or result, with its const and its pointers.
std::string c_type(const Parameter& parameter, const Interface& interface);
// The whole type of a function's parameter, as in "const float*".
std::string c_type(const Slot& slot, const Callable& callable, const Interface& interface);

}  // namespace kbt
