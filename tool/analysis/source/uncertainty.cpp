#include "analysis/source/uncertainty.h"

#include <clang/AST/ASTLambda.h>

namespace kbt {

using namespace clang;

namespace {

// Whether the compilers may resolve an #if in or around the text in another way than we did.
bool is_uncertain(const Unit& unit, ArrayRef<Survey> surveys, const SourceFile& file, Span text) {
  const Survey& survey = surveys[&file - unit.source.files.data()];
  return overlaps_any(survey.uncertain_groups, text) || (unit.source.is_cuda && overlaps_any(survey.nvcc_groups, text));
}

// One of `names` that the text has as a whole word, or null.
const std::string* mentioned(const SourceFile& file, Span span, const std::set<std::string>& names) {
  const auto is_word = [](char c) { return isAsciiIdentifierContinue(c); };
  StringRef text = StringRef(file.text).slice(span.begin, span.end);
  while (!names.empty() && !(text = text.drop_until(is_word)).empty()) {
    const StringRef word = text.take_while(is_word);
    if (const auto found = names.find(word.str()); found != names.end()) return &*found;
    text = text.drop_front(word.size());
  }
  return nullptr;
}

// The macros that such an #if defines, and those that are built on them.
std::set<std::string> uncertain_macros(const Unit& unit, ArrayRef<Survey> surveys) {
  std::set<std::string> names;
  for (std::size_t known = ~std::size_t{0}; std::exchange(known, names.size()) != names.size();) {
    for (const SourceFile& file : unit.source.files) {
      for (const auto& [name, rest] : surveys[&file - unit.source.files.data()].definitions) {
        if (is_uncertain(unit, surveys, file, rest) || mentioned(file, rest, names)) names.insert(name);
      }
    }
  }
  return names;
}

Obstacle uncertain_macro_in(const Unit& unit, const FunctionDecl& function, const std::set<std::string>& macros) {
  const Stmt* body = function.getBody();
  const std::optional<Anchor> text = body ? unit.expansion(body->getSourceRange()) : std::nullopt;
  const std::string* name = text ? mentioned(*text->file, text->span, macros) : nullptr;
  if (!name) return std::nullopt;
  return Note{unit.locate(function.getLocation()),
              fmt::format("the macro '{}' depends on the compiler or the platform", *name)};
}

}  // namespace

Obstacle find_uncertainty(const Unit& unit, ArrayRef<Survey> surveys, ArrayRef<const FunctionDecl*> functions) {
  const std::set<std::string> macros = uncertain_macros(unit, surveys);
  Obstacle first;
  for (const FunctionDecl* function : functions) {
    const std::optional<Anchor> text = unit.expansion(as_written(*function).getSourceRange());
    if (!text || !is_uncertain(unit, surveys, *text->file, text->span)) {
      if (!first) first = uncertain_macro_in(unit, *function, macros);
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
