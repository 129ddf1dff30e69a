// Moves the compiler's and the linker's errors from a generated file to the user's own lines.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/diagnostic.h"

namespace kbt {

// Where a generated file came from.
struct Origin {
  std::filesystem::path generated;
  std::string source;
  std::filesystem::path root;  // What its #line names are relative to.
};

// `said` is an error and then its notes, with the file names that #line directives give. The result is at the first of
// them that is in a user's file, or else at the source as a whole.
Diagnostic at_users_line(const std::vector<Note>& said, const Origin& origin);

// The first line of the user's that has this identifier, or else the source as a whole.
Location first_mention(const std::string& identifier, const Origin& origin);

}  // namespace kbt
