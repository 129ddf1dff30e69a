#include "analysis/program.h"

#include <clang/AST/ASTLambda.h>

namespace kbt {

using namespace clang;

bool Program::is_under(std::vector<Span> Survey::* groups, const FunctionDecl& function) const {
  const std::optional<Anchor> text = unit.expansion(as_written(function).getSourceRange());
  return text && overlaps_any(survey(*text->file).*groups, text->span);
}

Obstacle Program::uncertainty(const Reached& reached) const {
  Obstacle first;
  for (const FunctionDecl* function : reached.functions) {
    if (!is_under(&Survey::uncertain_groups, *function) &&
        !(unit.source.is_cuda && is_under(&Survey::nvcc_groups, *function))) {
      continue;
    }
    const Note why{
        unit.locate(function->getLocation()),
        fmt::format("an #if in or around '{}' depends on the compiler or the platform", function->getNameAsString())};
    if (!first) first = why;
    // In any other function nvcc reports what a GPU cannot run.
    if (function->isConstexpr() && !isLambdaCallOperator(function)) {
      unit.diagnostics.warning(Code::unchecked_branch, why.location,
                               why.message +
                                   ", so its other branches are unchecked, and in a constexpr function nvcc silently "
                                   "drops what a GPU cannot run; remove 'constexpr', or test only __CUDA_ARCH__");
    }
  }
  return first;
}

}  // namespace kbt
