#include "analysis/analyze.h"

#include <filesystem>

#include "analysis/files.h"
#include "analysis/kernels.h"
#include "analysis/scope.h"
#include "parse/parse.h"

namespace kbt {
namespace {

class ClangDiagnostics : public clang::DiagnosticConsumer {
 public:
  explicit ClangDiagnostics(Diagnostics& into) : into_(into) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    const Location at = info.hasSourceManager() ? locate(info.getSourceManager(), info.getLocation()) : Location{};
    if (level == clang::DiagnosticsEngine::Note) {
      if (last_) last_->note(at, message.str().str());
    } else if (level >= clang::DiagnosticsEngine::Warning) {
      last_ = level == clang::DiagnosticsEngine::Warning ? &into_.warning(Code::clang, at, message.str().str())
                                                         : &into_.error(Code::clang, at, message.str().str());
      for (const clang::FixItHint& hint : info.getFixItHints()) {
        if (locate(info.getSourceManager(), hint.RemoveRange.getBegin()) == at) last_->fix_it = hint.CodeToInsert;
      }
    }
  }

 private:
  Diagnostics& into_;
  Diagnostic* last_ = nullptr;
};

std::string signature(const Kernel& kernel) {
  std::string text =
      kernel.scope + kernel.name + kernel.template_arguments + std::to_string(kernel.rank) + kernel.over.value_or("");
  for (const Parameter& parameter : kernel.parameters) {
    text += fmt::format(";{} {} {}", identity(parameter.type), parameter.rank, parameter.is_const);
  }
  for (const Requirement& requirement : kernel.requirements) text += ";" + requirement.text;
  return text;
}

// The GPU's branches may do other things than the CPU's, but C# sees one declaration.
void merge(Source& source, const Reading& reading, Diagnostics& diagnostics) {
  const auto differs = [&](const Location& at, const std::string& name) {
    diagnostics.error(Code::inconsistent_declaration, at,
                      fmt::format("'{}' is not declared alike for the CPU and the GPU; keep tests of __CUDA_ARCH__ and "
                                  "__CUDACC__ inside function bodies, after any opening calls",
                                  name));
  };
  for (std::size_t k = 0; k < std::max(source.kernels.size(), reading.kernels.size()); ++k) {
    const Kernel& kernel = k < source.kernels.size() ? source.kernels[k] : reading.kernels[k];
    if (k >= source.kernels.size() || k >= reading.kernels.size() ||
        signature(kernel) != signature(reading.kernels[k])) {
      return differs(kernel.location, kernel.name);
    }
    merge_facts(source.kernels[k], reading.kernels[k]);
  }
  for (const auto& [ours, theirs] : llvm::zip(source.definitions, reading.definitions)) {
    if (identity(ours) != identity(theirs)) return differs(ours.location, ours.name);
  }
}

void check_range(const Kernel& kernel, Diagnostics& diagnostics) {
  if (kernel.over || llvm::is_contained(shape_rules(kernel), ShapeRule::is_range)) return;
  const auto view =
      llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank && p.use.written; });
  const auto any = llvm::find_if(kernel.parameters, [&](const Parameter& p) { return p.rank == kernel.rank; });
  const std::array<const char*, 3> extents{"count", "rows, columns", "planes, rows, columns"};
  const std::string range = any == kernel.parameters.end()
                                ? extents.at(kernel.rank - 1)
                                : (view == kernel.parameters.end() ? any : view)->name + ".shape()";
  diagnostics
      .error(Code::no_range, kernel.body,
             fmt::format("kernel '{}' subscripts no view by its index, so its range is unknown; set it with kb::over",
                         kernel.name))
      .fix_it = " kb::over(" + range + ");";
}

}  // namespace

Source analyze(const Invocation& invocation, const std::string& path, const std::string& root,
               Diagnostics& diagnostics) {
  Source source;
  source.stem = std::filesystem::path(path).stem().string();
  std::vector<Survey> surveys;
  const auto any = [&](bool Survey::* fact) {
    return llvm::any_of(surveys, [&](const Survey& survey) { return survey.*fact; });
  };
  const int errors = diagnostics.error_count();

  ClangDiagnostics consumer(diagnostics);
  parse(invocation, path, {}, consumer, [&](const Parsed& parsed) {
    Unit unit{parsed.ast, parsed.sema, source, diagnostics, invocation.include_directory, Side::both};
    collect_files(unit, parsed, root, surveys);
    anchor_scope_changes(unit);
    if (any(&Survey::tests_gpu)) unit.side = Side::cpu;
    Reading reading = import_kernels(unit, surveys);
    source.kernels = std::move(reading.kernels);
    source.definitions = std::move(reading.definitions);
  });

  const auto read_for_gpu = [&](const std::string& architecture) {
    const bool comparable = diagnostics.error_count() == errors;
    parse(invocation, path,
          {"-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",
           "-DCUDART_VERSION=13000", "-D__CUDA_ARCH__=" + architecture},
          consumer, [&](const Parsed& parsed) {
            Unit unit{parsed.ast, parsed.sema, source, diagnostics, invocation.include_directory, Side::gpu};
            collect_files(unit, parsed, root, surveys);
            anchor_scope_changes(unit);
            const Reading reading = import_kernels(unit, surveys);
            if (comparable && diagnostics.error_count() == errors) merge(source, reading, diagnostics);
          });
  };
  if (any(&Survey::tests_gpu)) read_for_gpu("750");
  if (any(&Survey::tests_architecture)) read_for_gpu("9990");

  for (const Kernel& kernel : source.kernels) check_range(kernel, diagnostics);
  return source;
}

}  // namespace kbt
