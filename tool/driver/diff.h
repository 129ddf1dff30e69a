// The diff that `kernelbind check` prints for a stale file.
#pragma once

#include <string>

namespace kbt {

// A unified diff from `found` to `wanted`, without context lines. It is not always the shortest one.
std::string diff(const std::string& path, const std::string& found, const std::string& wanted);

}  // namespace kbt
