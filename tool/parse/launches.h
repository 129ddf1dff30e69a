// Makes CUDA's own syntax plain C++, without changing a file's length.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace kbt {

// Offsets in `kernel<<<configuration>>>`.
struct LaunchText {
  unsigned begin;  // Equals `open` if no kernel comes before the brackets.
  unsigned open;
  unsigned configuration;
  unsigned close;
  unsigned end;
};

struct Respelling {
  std::string original;
  std::string text;
  std::vector<LaunchText> launches;

  // Where the character that is at `offset` of the text came from.
  unsigned original_offset(unsigned offset) const;
};

// A launch becomes `$(configuration),kernel`, which still deduces template arguments. Brackets with no kernel, and
// the qualifiers of a lambda, become blanks.
Respelling respell(llvm::StringRef original);

}  // namespace kbt
