// The text that each kind of Edit calls for, on each back end.
#pragma once

#include <string>
#include <vector>

#include "rewrite/text_edit.h"

namespace kbt {

// Where a file is copied to.
struct Destination {
  Backend backend;
  std::string scope;  // The inline namespace around the user's code.
  bool at_top_level;  // False for a header that is included inside braces, where that namespace is already open.
};

// All that changes in the file, sorted. An edit whose order is `directive` or `prologue` has no text: it marks a place
// where the writer has more to do.
std::vector<TextEdit> text_edits(const SourceFile& file, const Destination& destination);

// The edits for the function that repeats a kernel's opening calls. Unlike those of text_edits, they keep the calls.
std::vector<TextEdit> prologue_edits(const SourceFile& file, const Destination& destination);

// The text with the repairs made.
std::string repaired(const std::string& text, const std::set<Repair>& repairs);

}  // namespace kbt
