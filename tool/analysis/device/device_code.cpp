#include "analysis/device/device_code.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "analysis/amp/amp.h"

namespace kbt {

using namespace clang;

namespace {

// nvcc compiles all device code, whether an export reaches it or not. What is wrong with the rest is left for it to
// say.
std::vector<const FunctionDecl*> mark_unbound_code(Program& program) {
  Diagnostics ignored;
  const Unit quiet = program.unit.reporting_to(ignored);
  Reach rest(quiet, Dialect::cuda);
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

}  // namespace

void mark_device_code(Program& program) {
  std::vector<const FunctionDecl*> functions = program.index_code.functions();
  if (program.declarations) llvm::append_range(functions, mark_unbound_code(program));
  program.index_code.annotate();
  program.cuda_code.annotate();
  mark_assertions(program, functions);
}

}  // namespace kbt
