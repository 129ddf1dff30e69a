// One of the user's files, and what must change when it is copied into generated code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/edit.h"

namespace kbt {

// A directive that shapes the copy, or the start of the code between two directives. Inactive branches have them too.
struct Landmark {
  enum class Kind { code, include, pragma_once, if_, else_, endif };

  Kind kind;
  Span span;          // Whole lines, for a directive.
  bool at_top_level;  // Outside all braces, and between declarations.
};

// What one of the user's #line directives says of the line after it.
struct LineDirective {
  unsigned line;
  std::string file;  // Empty for the file's own name.
};

struct SourceFile {
  std::string path;  // Absolute.
  std::string name;  // For #line: the same in every checkout.
  std::string text;
  std::vector<Landmark> landmarks;
  std::set<std::string> macros;  // The names that it defines, in any branch.
  std::vector<Span> directives;  // All but the pragmas that belong to a statement.
  // The user's #line directives, by the true number of the line after each.
  std::map<unsigned, LineDirective> line_directives;
  // By the offset of the #include's line: the user's file that it entered, or -1 if a guard kept that out.
  std::map<unsigned, int> includes;
  // The edits are a set, because each instantiation of a template, and each reading of the source, finds the same ones
  // again.
  std::set<Edit> edits;

  void add(Span span, Edit::Kind kind) { edits.insert({span, std::move(kind)}); }
  bool has(Span span, Edit::Kind kind) const { return edits.contains({span, std::move(kind)}); }

  // The number and the file that the user's #line directives give a line.
  LineDirective presumed(unsigned line) const;
  // The line and column of an offset, for messages that are made without the AST.
  Location locate(unsigned offset) const;

  // The spans of its edits of one kind, in order.
  template <class Kind>
  std::vector<Span> spans_of() const {
    std::vector<Span> spans;
    for (const Edit& edit : edits) {
      if (std::holds_alternative<Kind>(edit.kind)) spans.push_back(edit.span);
    }
    return spans;
  }
};

}  // namespace kbt
