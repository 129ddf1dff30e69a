#include "analysis/index/range.h"

#include "analysis/source/clang.h"

namespace kbt {
namespace {

// What the user most likely wants to give kb::over.
std::string likely_range(const Callable& kernel) {
  const auto written =
      llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank && p.use.written; });
  const auto any = llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank; });
  const std::array<const char*, 3> extents{"count", "rows, columns", "planes, rows, columns"};
  if (any == kernel.parameters.end()) return extents.at(kernel.rank - 1);
  return (written == kernel.parameters.end() ? any : written)->name + ".shape()";
}

}  // namespace

void check_ranges(const Source& source, Diagnostics& diagnostics) {
  for (const Callable& kernel : source.callables) {
    if (kernel.kind != Callable::Kind::index || kernel.over ||
        llvm::is_contained(shape_rules(kernel), ShapeRule::is_range))
      continue;
    diagnostics
        .error(Code::no_range, kernel.body,
               fmt::format("kernel '{}' subscripts no view by its index, so its range is unknown; set it with kb::over",
                           kernel.name))
        .fix_it = " kb::over(" + likely_range(kernel) + ");";
  }
}

}  // namespace kbt
