#include "analysis/recovery/lost_exports.h"

#include "analysis/source/marks.h"

namespace kbt {

using namespace clang;

namespace {

bool asks_for_export(const Program& program, Mark mark) {
  return mark == Mark::index_kernel || mark == Mark::host_function || mark == Mark::dll_export ||
         (mark == Mark::global_kernel && program.selection.all_kernels);
}

// Warns of an export that Clang could not parse. It skips such a declaration, or takes its first words for a variable.
void check_readable(const Program& program, const Declaration& declaration) {
  const auto is_function_or_class = [](const Decl* decl) { return decl->getAsFunction() || isa<RecordDecl>(decl); };
  if (!declaration.has_errors || !declaration.not_compiled || llvm::any_of(declaration.decls, is_function_or_class))
    return;
  for (const Word& word : declaration.words) {
    if (!asks_for_export(program, mark_at(program.unit, program.declarations->words().rest_of_statement(word.where()))))
      continue;
    program.unit.diagnostics.warning(
        Code::not_bound, program.unit.locate(word.where()),
        fmt::format("this is not exported, because its declaration cannot be read: {}; call it from a KB_EXPORT "
                    "function that has plain parameters",
                    declaration.not_compiled->message));
    return;
  }
}

// What the declaration is, if a hand-written export cannot be that.
const char* unexportable_kind(const Decl& decl) {
  const FunctionDecl* function = decl.getAsFunction();
  if (!function) return isa<VarDecl>(decl) ? "a variable" : "a class";
  if (isa<CXXMethodDecl>(function)) return "a method";
  if (function->isTemplated()) return "a template";
  return function->getIdentifier() ? nullptr : "an operator";
}

void check_dll_export(const Program& program, const Decl& decl) {
  const Unit& unit = program.unit;
  const auto* generic = dyn_cast<TemplateDecl>(&decl);
  const auto* named = dyn_cast_or_null<NamedDecl>(generic ? generic->getTemplatedDecl() : &decl);
  const auto is_own_mark = [](const AnnotateAttr* mark) {
    return mark->getAnnotation() == "kb::dllexport" && !mark->isInherited();
  };
  if (!named || llvm::none_of(named->specific_attrs<AnnotateAttr>(), is_own_mark)) return;
  if (named->isInvalidDecl() && !named->getAsFunction()) return;  // check_readable has reported it.
  if (const char* kind = unexportable_kind(*named)) {
    unit.diagnostics.warning(Code::not_bound, unit.locate(named->getLocation()),
                             fmt::format("'{}' is not exported, because it is {}; export a plain function that uses it",
                                         named->getNameAsString(), kind));
  } else if (!named->getAsFunction()->isDefined()) {
    unit.source.promised_exports.emplace(named->getNameAsString(), unit.locate(named->getLocation()));
  }
}

}  // namespace

void report_lost_exports(const Program& program) {
  for (const Declaration& declaration : program.declarations->all()) {
    check_readable(program, declaration);
    for (const Decl* decl : declaration.decls) check_dll_export(program, *decl);
  }
}

}  // namespace kbt
