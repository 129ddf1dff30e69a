// The part of a parse that was loaded from a start that several sources share (shared_headers.h).
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <vector>

namespace clang {
class Decl;
}  // namespace clang

namespace kbt {

// It is empty if the source read its headers by itself.
struct SharedPart {
  std::vector<const clang::Decl*> declarations;  // Those at the top level, in their order.
  // Its places, among those of Clang's SourceManager.
  clang::SourceLocation begin;
  unsigned size = 0;
};

}  // namespace kbt
