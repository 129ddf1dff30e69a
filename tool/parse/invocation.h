// What every parse of a run has in common.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace kbt {

struct SharedHeaders;

struct Invocation {
  std::string include_directory;   // Holds kernelbind/.
  std::string resource_directory;  // Holds Clang's include/.
  std::vector<std::string> flags;
  // Read after <kernelbind/kernel.h> and before the source, so that a macro such as N cannot break that header.
  std::vector<std::string> prelude;
  std::string cache;                           // A folder for precompiled headers, or empty.
  std::vector<std::string> source_flags = {};  // One source's own, which need no precompiled header of their own.
  std::function<void()> on_missing_header = [] {};
  // If this is set, other sources have the same prelude, and start with the same `shared_includes` #include lines.
  SharedHeaders* shared_headers = nullptr;
  std::size_t shared_includes = 0;
};

// Flags that give Clang the target and the standard library of the compiler that will build the output: $CXX, or
// c++. Where that compiler is missing or has another target than `target` (which may be empty), Clang finds its own;
// the result is empty where it cannot.
std::vector<std::string> toolchain_flags(const std::string& target, const std::string& resource_directory);

// Flags that give Clang these header folders of another compiler and no others, with Clang's own intrinsics.
std::vector<std::string> header_flags(const std::vector<std::string>& directories,
                                      const std::string& resource_directory);

}  // namespace kbt
