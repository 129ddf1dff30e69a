// The types of .NET and of KernelBind.Runtime that a mirror's name is likely to meet in the user's C#.
#pragma once

#include <optional>
#include <string_view>

namespace kbt {

// The widely imported namespace that has a type of this name with no type parameters, if there is one.
std::optional<std::string_view> dotnet_namespace_with(std::string_view type_name);

}  // namespace kbt
