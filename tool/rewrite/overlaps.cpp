#include "rewrite/overlaps.h"

#include "rewrite/translate.h"

namespace kbt {
namespace {

// The start of each edit that lies in text which another has replaced, or that is closed outside a wrapping that it
// starts in.
std::vector<unsigned> overlaps(const std::vector<TextEdit>& edits) {
  std::vector<unsigned> found;
  std::vector<unsigned> closings;  // Of the wrappings that are open, innermost last.
  unsigned done = 0;
  for (const TextEdit& edit : edits) {
    while (!closings.empty() && closings.back() <= edit.span.begin) closings.pop_back();
    const bool crosses = !closings.empty() && closings.back() < edit.reach;
    if (edit.span.begin < done || crosses) found.push_back(edit.span.begin);
    if (edit.order == TextEdit::Order::opening) closings.push_back(edit.reach);
    done = std::max(done, edit.span.end);
  }
  return found;
}

}  // namespace

void check_for_overlaps(const Source& source, Diagnostics& diagnostics) {
  for (const SourceFile& file : source.files) {
    for (const Backend backend : {Backend::cpu, Backend::cuda}) {
      for (const unsigned offset : overlaps(text_edits(file, {backend, {}, true}))) {
        diagnostics.error(Code::overlapping_edits, file.locate(offset),
                          "this text would have to be rewritten in two ways at once; if it is in a macro, write it out "
                          "for each use, and if it holds a directive, move that out");
      }
    }
  }
}

}  // namespace kbt
