// What `kernelbind check` prints.
#pragma once

#include <string>

namespace kbt {

// A unified diff without context. It is right, but not always the shortest.
std::string diff(const std::string& path, const std::string& found, const std::string& wanted);

}  // namespace kbt
