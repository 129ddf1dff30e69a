#include "parse/parse.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Sema.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/Path.h>

#include "parse/actions.h"
#include "parse/precompiled.h"

namespace kbt {
namespace {

// All the runs of Clang that one parse takes. A function that returns bool says whether Clang began to read the source,
// which it does not if a precompiled header is stale.
class Runs {
 public:
  Runs(const Invocation& invocation, const ParseRequest& request, Overlay& overlay,
       clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(const Parsed&)> use)
      : invocation_(invocation), request_(request), overlay_(overlay), diagnostics_(diagnostics), use_(use) {}

  void parse() {
    if (!invocation_.cache.empty() && !request_.is_c) {
      const PrecompiledHeader header(invocation_.cache, header_command(), request_.header_flags);
      const auto read = [&] { return read_sharing(header.flags()) || read_alone(header.flags()); };
      if ((header.exists() && read()) || (header.build() && read())) return;
    }
    read_alone({});
  }

 private:
  using Words = std::vector<std::string>;

  // The part of the command that <kernelbind/kernel.h> is precompiled with.
  Words header_command() const {
    // Without carets Clang does not print its own count of errors.
    Words command{"clang++",
                  "--no-default-config",
                  request_.is_c ? "-std=gnu17" : "-std=c++20",
                  "-fno-caret-diagnostics",
                  "-Wno-pragma-once-outside-header",
                  "-Winvalid-utf8",
                  "-DKB_PARSE",
                  "-resource-dir=" + invocation_.resource_directory,
                  "-isystem",
                  invocation_.include_directory};
    if (!request_.is_c) llvm::append_values(command, "-isystem", invocation_.include_directory + "/kernelbind/compat");
    llvm::append_range(command, request_.header_flags);
    llvm::append_range(command, invocation_.flags);
    llvm::append_values(command, "-isystem", invocation_.include_directory + "/kernelbind/amp");
    return command;
  }

  Words command_for(const std::string& file, const Words& precompiled) const {
    Words command = header_command();
    // Before the invocation's flags, so that the user's have the last word.
    command.insert(command.begin() + 1, request_.source_flags.begin(), request_.source_flags.end());
    llvm::append_range(command, invocation_.source_flags);
    llvm::append_range(command, precompiled);
    llvm::append_values(command, "-fsyntax-only", "-x", request_.is_c ? "c" : "c++", file);
    return command;
  }

  bool run(const Words& command, std::unique_ptr<clang::FrontendAction> action, Gate& gate) const {
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), &overlay_);
    clang::tooling::ToolInvocation clang(command, std::move(action), files.get());
    clang.setDiagnosticConsumer(&gate);
    clang.run();
    return gate.is_open;
  }

  bool read_alone(const Words& precompiled) const {
    Gate gate(diagnostics_);
    gate.is_open = precompiled.empty();
    return run(command_for(request_.source, precompiled), read_source({invocation_, request_, gate}, use_), gate);
  }

  bool read_sharing(const Words& precompiled) const {
    if (!invocation_.shared_headers || !request_.earlier_sources.empty()) return false;
    const auto text = overlay_.getBufferForFile(request_.source);
    if (!text) return false;
    std::vector<IncludeLine> lines = leading_includes((*text)->getBuffer());
    lines.resize(std::min(lines.size(), invocation_.shared_includes));
    if (lines.empty() && invocation_.prelude.empty() && request_.directives.empty()) return false;

    const SharedStart* start = start_for(lines, precompiled);
    if (!start || start->file().empty()) return false;
    Gate gate(diagnostics_);
    return run(command_for(request_.source, {"-include-pch", start->file()}),
               read_after_start({invocation_, request_, gate}, lines, *start, use_), gate);
  }

  // Precompiles the start if no earlier parse has. May return null.
  const SharedStart* start_for(llvm::ArrayRef<IncludeLine> lines, const Words& precompiled) const {
    Words key = command_for(llvm::sys::path::parent_path(request_.source).str(), precompiled);
    llvm::append_range(key, request_.directives);
    llvm::append_range(key, invocation_.prelude);
    llvm::append_values(key, SharedStart::text_of(lines), request_.only_preprocesses ? "preprocess" : "parse",
                        request_.wants_tokens ? "tokens" : "");

    std::list<SharedStart>& starts = invocation_.shared_headers->starts[key];
    const auto found = llvm::find_if(starts, [&](const auto& start) { return start.fits(request_.source, overlay_); });
    if (found != starts.end()) return &*found;
    // Each round of repairs gives the headers another text. Many more texts mean that each source has its own.
    constexpr std::size_t kMostTexts = 8;
    if (starts.size() == kMostTexts) return nullptr;

    clang::IgnoringDiagConsumer nobody;
    Gate gate(nobody);
    SharedStart& start = starts.emplace_back();
    if (!run(command_for(request_.source, precompiled), precompile_start({invocation_, request_, gate}, lines, start),
             gate)) {
      starts.pop_back();
      return nullptr;
    }
    return start.fits(request_.source, overlay_) ? &start : nullptr;
  }

  const Invocation& invocation_;
  const ParseRequest& request_;
  Overlay& overlay_;
  clang::DiagnosticConsumer& diagnostics_;
  llvm::function_ref<void(const Parsed&)> use_;
};

}  // namespace

bool complete_type(clang::Sema& sema, clang::QualType type, clang::SourceLocation where) {
  return sema.isCompleteType(where, type);
}

const clang::Expr* value_initialise(clang::Sema& sema, clang::QualType type, clang::SourceLocation where) {
  // A template's member initialisers are instantiated only now, and their errors are none of the source's.
  clang::DiagnosticsEngine& diagnostics = sema.getDiagnostics();
  const bool was_quiet = diagnostics.getSuppressAllDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  const clang::DiagnosticErrorTrap trap(diagnostics);
  clang::ExprResult result;
  {
    const clang::EnterExpressionEvaluationContext constant(sema,
                                                           clang::Sema::ExpressionEvaluationContext::ConstantEvaluated);
    result = sema.BuildCXXTypeConstructExpr(sema.getASTContext().getTrivialTypeSourceInfo(type, where), where, {},
                                            where, /*ListInitialization=*/false);
  }
  diagnostics.setSuppressAllDiagnostics(was_quiet);
  return result.isUsable() && !trap.hasErrorOccurred() ? result.get() : nullptr;
}

std::vector<bool> deducible_parameters(clang::Sema& sema, const clang::FunctionTemplateDecl& generic) {
  llvm::SmallBitVector deduced;
  sema.MarkDeducedTemplateParameters(&generic, deduced);
  std::vector<bool> result(deduced.size());
  for (const unsigned position : deduced.set_bits()) result[position] = true;
  return result;
}

void parse(const Invocation& invocation, const ParseRequest& request, Overlay& overlay,
           clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(const Parsed&)> use) {
  Runs(invocation, request, overlay, diagnostics, use).parse();
}

}  // namespace kbt
