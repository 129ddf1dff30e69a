#include "analysis/device/device_code.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "analysis/amp/amp.h"
#include "analysis/device/annotations.h"
#include "analysis/link/keys.h"
#include "analysis/source/scope.h"

namespace kbt {

using namespace clang;

namespace {

// nvcc compiles all device code, whether an export reaches it or not. What is wrong with the rest is left for it to
// say.
std::vector<const FunctionDecl*> mark_unbound_code(Program& program) {
  Diagnostics ignored;
  const Unit quiet = program.unit.reporting_to(ignored);
  Reach rest(quiet, KernelKind::cuda);
  for (const Declaration& declaration : program.declarations->all()) {
    for (const FunctionDecl* body : declaration.bodies) {
      // nvcc's message about a kernel that launches another would not say what to do.
      if (is_marked(*body, "kb::global") && !declaration.launches.empty()) program.cuda_code.from(*body);
      if (is_marked(*body, "kb::global") || has_annotation(*body, "kb::device") || runs_on_accelerator(*body))
        rest.from(*body);
    }
  }
  rest.annotate();
  return rest.functions();
}

// A macro or a function of the user's own that has the name is left alone, and NDEBUG turns assertions off.
bool has_standard_assert(const Unit& unit) {
  Preprocessor& preprocessor = unit.sema.getPreprocessor();
  const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("assert"));
  return macro && unit.sources().isInSystemHeader(macro->getDefinitionLoc()) && !preprocessor.isMacroDefined("NDEBUG");
}

void mark_assertions(const Program& program, ArrayRef<const FunctionDecl*> device_functions) {
  const Unit& unit = program.unit;
  if (!has_standard_assert(unit)) return;
  std::multimap<const SourceFile*, Span> device_code;
  for (const FunctionDecl* function : device_functions) {
    if (const std::optional<Anchor> text = unit.expansion(function->getSourceRange()))
      device_code.emplace(text->file, text->span);
  }
  for (SourceFile& file : unit.source.files) {
    const auto functions = llvm::make_second_range(llvm::make_range(device_code.equal_range(&file)));
    for (const Span word : program.survey(file).asserts) {
      const bool is_kernels =
          !unit.source.has_host_code || llvm::any_of(functions, [&](Span code) { return code.contains(word); });
      is_kernels ? file.add(word, edit::KernelAssertion()) : file.add(word, edit::HostAssertion());
    }
  }
}

void keep_to_source(const Unit& unit, ArrayRef<const FunctionDecl*> device_functions) {
  for (const FunctionDecl* function : device_functions) {
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    const bool is_shared = function->isInlined() || function->isTemplated() || is_device_symbol(*function);
    const bool is_written =
        !function->isImplicit() && !function->isDefaulted() && !(method && method->getParent()->isLambda());
    if (is_shared && is_written && function->isExternallyVisible() && !stays_global(unit, *function) &&
        llvm::none_of(unit.links.needed,
                      [&](StringRef key) { return key.contains(function->getNameAsString() + "<"); })) {
      anchor_private_copy(unit, *function);
    }
  }
  each_declaration(unit, [&](const Decl& decl) {
    const auto* variable = dyn_cast<VarDecl>(&decl);
    if (variable && variable->isExternallyVisible() && is_device_symbol(*variable))
      anchor_private_copy(unit, *variable);
  });
}

}  // namespace

void mark_device_code(Program& program) {
  std::vector<const FunctionDecl*> functions = program.index_code.functions();
  if (program.declarations) llvm::append_range(functions, mark_unbound_code(program));
  program.index_code.annotate();
  program.cuda_code.annotate();
  mark_assertions(program, functions);
  program.unit.source.symbols.has_device_code = !functions.empty() || program.unit.source.is_cuda;
  if (program.unit.links.has_neighbours_with_kernels) keep_to_source(program.unit, functions);
}

}  // namespace kbt
