// A change to the text of one of the user's files. Each Edit of the model becomes a few of these, or none.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "model/source.h"

namespace kbt {

struct TextEdit {
  // The order of edits that start at one place.
  enum class Order {
    closing,
    prologue,
    after_global,
    leave_scope,
    enter_scope,
    in_scope,
    before_global,
    statement,
    specifier,
    opening,
    replacement,
    removal,
    directive
  };

  Span span;  // What `text` replaces; usually empty.
  Order order;
  std::string text;    // If it ends in a newline, it gets lines of its own.
  unsigned reach = 0;  // Where an opening is closed. Among the openings at one place, the widest is first.
};

enum class Backend { cpu, cuda };

// Puts the text in parentheses. `opening` ends with the first of them, or with arguments that come before the text.
inline void wrap(std::vector<TextEdit>& edits, Span span, const std::string& opening) {
  edits.push_back({point(span.begin), TextEdit::Order::opening, opening, span.end});
  edits.push_back({point(span.end), TextEdit::Order::closing, ")"});
}

// Sorts edits into the order in which they are written.
inline void sort(std::vector<TextEdit>& edits) {
  std::ranges::stable_sort(edits, {},
                           [](const TextEdit& edit) { return std::tuple(edit.span.begin, edit.order, ~edit.reach); });
}

}  // namespace kbt
