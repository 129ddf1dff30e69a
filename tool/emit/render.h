// The one renderer of templates/.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace kbt {

using Json = nlohmann::json;

// Renders templates/<name>.inja, which may include the others by name. A line that holds only a {% statement %}
// leaves nothing behind. Line statements (##) are off, and a missing key throws.
std::string render(const std::string& name, const Json& data);

}  // namespace kbt
