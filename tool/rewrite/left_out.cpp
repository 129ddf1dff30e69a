#include "rewrite/left_out.h"

namespace kbt {
namespace {

using Order = TextEdit::Order;

// The declarations' text between their directives, in order.
std::vector<Span> removed_text(const SourceFile& file) {
  std::vector<Span> removed;
  unsigned done = 0;  // A method may lie inside a class that has gone.
  for (Span span : file.spans_of<edit::NotForCpu>()) {
    if (span.end <= done) continue;
    auto directive = std::ranges::lower_bound(file.directives, span);
    for (; directive != file.directives.end() && directive->begin < span.end; ++directive) {
      if (span.begin < directive->begin) removed.push_back({span.begin, directive->begin});
      span.begin = directive->end;
    }
    if (span.begin < span.end) removed.push_back(span);
    done = span.end;
  }
  return removed;
}

}  // namespace

void leave_out_for_cpu(const SourceFile& file, std::vector<TextEdit>& edits) {
  const std::vector<Span> removed = removed_text(file);
  std::erase_if(edits, [&](const TextEdit& edit) {
    const bool is_in_code =
        edit.order == Order::closing || (edit.order >= Order::statement && edit.order != Order::directive);
    const unsigned at = edit.order == Order::closing ? edit.span.begin - 1 : edit.span.begin;
    const auto span = std::ranges::upper_bound(removed, at, {}, &Span::end);
    return is_in_code && span != removed.end() && span->begin <= at;
  });
  for (const Span& span : removed) edits.push_back({span, Order::removal, {}});
}

bool is_include_left_out(const SourceFile& file, unsigned line) {
  const auto holds_line = [&](Span span) { return span.contains({line, line + 1}); };
  return file.has(point(line), edit::ToolkitInclude()) ||
         std::ranges::any_of(file.spans_of<edit::NotForCpu>(), holds_line);
}

}  // namespace kbt
