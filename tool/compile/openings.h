// Finds the directives with which several generated files start, so that the system headers among them are parsed once.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kbt {

// A generated file, cut in two.
struct Opening {
  std::string header;  // To be precompiled. It is the same for several files.
  std::string rest;    // To be compiled after that, in the place of the file's text.
};

// For each text, its opening; or nothing, if too few others have the same.
std::vector<std::optional<Opening>> find_openings(const std::vector<std::string>& texts);

}  // namespace kbt
