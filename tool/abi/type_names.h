// How types are spelled in the C layer.
#pragma once

#include <string>

#include "abi/exports.h"

namespace kbt {

std::string c_scalar(Scalar scalar);
// As in "float4".
std::string vector_name(const Type& vector);
std::string c_type(const Type& type, const Interface& interface);
// A hand-written export's parameter or result.
std::string c_type(const Parameter& parameter, const Interface& interface);
// The whole type of a function's parameter, as in "const float*".
std::string c_type(const Slot& slot, const Kernel& kernel, const Interface& interface);

}  // namespace kbt
