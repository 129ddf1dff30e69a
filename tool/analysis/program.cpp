#include "analysis/program.h"

#include <clang/AST/ASTLambda.h>

namespace kbt {

using namespace clang;

namespace {

// Whether the compilers may resolve an #if in or around the function in another way than we did.
bool is_uncertain(const Program& program, const FunctionDecl& function) {
  const std::optional<Anchor> text = program.unit.expansion(as_written(function).getSourceRange());
  if (!text) return false;
  const Survey& survey = program.survey(*text->file);
  return overlaps_any(survey.uncertain_groups, text->span) ||
         (program.unit.source.is_cuda && overlaps_any(survey.nvcc_groups, text->span));
}

}  // namespace

Obstacle Program::uncertainty(const Reached& reached) const {
  Obstacle first;
  for (const FunctionDecl* function : reached.functions) {
    if (!is_uncertain(*this, *function)) continue;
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
