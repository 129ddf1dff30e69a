#include "rewrite/cuda_syntax.h"

#include <algorithm>

namespace kbt {

using Order = Edit::Order;

std::vector<Edit> cuda_syntax_edits(const SourceFile& file, Backend backend) {
  std::vector<Edit> edits;
  for (const Launch& launch : file.launches) {
    const bool has_kernel = launch.begin < launch.open.begin;
    if (!has_kernel || (backend == Backend::cuda && !file.redirected_launches.contains(launch.begin))) continue;
    edits.push_back({{launch.begin, launch.begin}, Order::opening, "KB_LAUNCH(", launch.open.begin});
    edits.push_back({launch.open, Order::replacement, ")("});
    edits.push_back({launch.close, Order::replacement, ")"});
  }
  if (backend == Backend::cuda) return edits;
  for (const SharedArray& array : file.shared_arrays) {
    edits.push_back({array.extern_word, Order::replacement, "static"});
    wrap(edits, array.name, "(&");
    edits.push_back({{array.end, array.end}, Order::closing, " = KB_DYNAMIC_SHARED"});
  }
  return edits;
}

void leave_out_for_cpu(const SourceFile& file, std::vector<Edit>& edits) {
  std::vector<Span> removed;
  unsigned done = 0;  // A method may lie inside a class that has gone.
  for (Span span : file.not_for_cpu) {
    if (span.end <= done) continue;
    auto directive = std::ranges::lower_bound(file.directives, span);
    for (; directive != file.directives.end() && directive->begin < span.end; ++directive) {
      if (span.begin < directive->begin) removed.push_back({span.begin, directive->begin});
      span.begin = directive->end;
    }
    if (span.begin < span.end) removed.push_back(span);
    done = span.end;
  }

  std::erase_if(edits, [&](const Edit& edit) {
    const bool is_in_code =
        edit.order == Order::closing || (edit.order >= Order::specifier && edit.order != Order::directive);
    const unsigned at = edit.order == Order::closing ? edit.span.begin - 1 : edit.span.begin;
    const auto span = std::ranges::upper_bound(removed, at, {}, &Span::end);
    return is_in_code && span != removed.end() && span->begin <= at;
  });
  for (const Span& span : removed) edits.push_back({span, Order::removal, {}});
}

bool is_left_out(const SourceFile& file, unsigned offset) {
  return std::ranges::any_of(file.not_for_cpu,
                             [&](const Span& span) { return span.begin <= offset && offset < span.end; });
}

}  // namespace kbt
