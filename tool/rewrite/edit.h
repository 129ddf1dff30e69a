// A change to one of the user's files.
#pragma once

#include <string>
#include <vector>

#include "model/source.h"

namespace kbt {

struct Edit {
  // The order of edits that start at one place.
  enum class Order {
    closing,
    prologue,
    after_global,
    leave_scope,
    enter_scope,
    in_scope,
    before_global,
    specifier,
    opening,
    replacement,
    removal,
    directive
  };

  Span span;  // What `text` replaces; usually empty.
  Order order;
  std::string text;    // If it ends in a newline, it gets lines of its own.
  unsigned reach = 0;  // Of the openings at one place, the one that reaches furthest comes first.
};

enum class Backend { cpu, cuda };

// Puts the text in parentheses. `opening` holds the first of them.
inline void wrap(std::vector<Edit>& edits, Span span, const std::string& opening) {
  edits.push_back({{span.begin, span.begin}, Edit::Order::opening, opening, span.end});
  edits.push_back({{span.end, span.end}, Edit::Order::closing, ")"});
}

}  // namespace kbt
