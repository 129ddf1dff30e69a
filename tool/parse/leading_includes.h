// Finds the #include lines with which a source starts.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace kbt {

struct IncludeLine {
  std::string text;  // From the `#` to the end of the header's name.
  unsigned begin;    // The offset of the `#`.
  unsigned end;      // The offset of the next line.
};

// The list ends at the first thing that is neither a comment nor an #include of a name in quotes or brackets. `text`
// must be followed by a NUL.
std::vector<IncludeLine> leading_includes(llvm::StringRef text);

}  // namespace kbt
