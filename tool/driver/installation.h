// Where the tool's own files are. The build tree and an installation have the same layout.
#pragma once

#include <filesystem>

namespace kbt {

struct Installation {
  std::filesystem::path prefix;  // The folder that holds bin/kernelbind.

  std::filesystem::path headers() const { return prefix / "include"; }
  std::filesystem::path clang_resources() const { return prefix / "lib/kernelbind/clang"; }
  std::filesystem::path cmake_package() const { return prefix / "lib/cmake/kernelbind"; }
};

Installation find_installation(const char* argv0);

}  // namespace kbt
