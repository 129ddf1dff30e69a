#include "parse/parse.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Sema.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/Path.h>

#include "parse/precompiled.h"

namespace kbt {
namespace {

// Records what the preprocessor does with the user's files.
class Recorder : public clang::PPCallbacks {
 public:
  Recorder(const clang::SourceManager& sources, const ParseRequest& request, Parsed& parsed)
      : sources_(sources), request_(request), parsed_(parsed) {}

  // Returns whether to go on without the header.
  bool FileNotFound(llvm::StringRef name) override {
    return request_.only_preprocesses || request_.is_c || is_toolkit_header(name);
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID, clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile && !clang::SrcMgr::isSystem(kind)) parsed_.skipped[file];
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
    const auto file = parsed_.skipped.find(sources_.getFileID(range.getBegin()));
    if (file != parsed_.skipped.end()) file->second.push_back(range);
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef spelling, bool angled,
                          clang::CharSourceRange written, clang::OptionalFileEntryRef file, llvm::StringRef search_path,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    recorded_ = file && !clang::SrcMgr::isSystem(kind);
    // A compiler's <omp.h> is of no use without OpenMP's library.
    if (!file || (!recorded_ && spelling == "omp.h"))
      parsed_.missing_headers.push_back({hash, written, spelling.str(), angled});
    if (!file && is_toolkit_header(spelling)) parsed_.toolkit_includes.push_back(hash);
    if (!file || !recorded_) return;
    const clang::OptionalFileEntryRef includer = sources_.getFileEntryRefForID(sources_.getFileID(hash));
    const bool beside = !angled && includer && includer->getDir().getName() == search_path;
    parsed_.inclusions.push_back({hash, *file, spelling.str(), beside, true});
  }

  void FileSkipped(const clang::FileEntryRef&, const clang::Token&, clang::SrcMgr::CharacteristicKind) override {
    if (recorded_) parsed_.inclusions.back().entered = false;
  }

 private:
  const clang::SourceManager& sources_;
  const ParseRequest& request_;
  Parsed& parsed_;
  bool recorded_ = false;  // Whether the last #include was of one of the user's files.
};

// Drops Clang's messages until it is opened. Before the parse begins, they can only say that the precompiled header is
// stale, and the caller then tries again.
class Gate : public clang::DiagnosticConsumer {
 public:
  explicit Gate(clang::DiagnosticConsumer& behind) : behind_(behind) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (is_open) behind_.HandleDiagnostic(level, info);
  }

  bool is_open = false;

 private:
  clang::DiagnosticConsumer& behind_;
};

class MissingHeaderWatch : public clang::PPCallbacks {
 public:
  explicit MissingHeaderWatch(const Invocation& invocation) : invocation_(invocation) {}

  bool FileNotFound(llvm::StringRef name) override {
    if (!is_toolkit_header(name)) invocation_.on_missing_header();
    return false;
  }

 private:
  const Invocation& invocation_;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const Invocation& invocation, const ParseRequest& request, Gate& gate,
         llvm::function_ref<void(const Parsed&)> use)
      : invocation_(invocation), request_(request), gate_(gate), use_(use) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (gate_.getNumErrors() > 0) return;
    gate_.is_open = true;
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    std::string predefines = preprocessor.getPredefines() + (request_.is_c ? "" : "#include <kernelbind/kernel.h>\n");
    for (const std::string& directive : request_.directives) predefines += directive + "\n";
    for (const std::string& directive : invocation_.prelude) predefines += directive + "\n";
    for (const std::string& source : request_.earlier_sources) predefines += "#include \"" + source + "\"\n";
    preprocessor.setPredefines(predefines);
    const clang::SourceManager& sources = compiler.getSourceManager();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    Parsed& parsed =
        parsed_.emplace(Parsed{compiler.getASTContext(), preprocessor, compiler.getSema(), {}, {}, {}, {}});
    preprocessor.addPPCallbacks(std::make_unique<Recorder>(sources, request_, parsed));
    if (!request_.only_preprocesses && !request_.is_c)
      preprocessor.addPPCallbacks(std::make_unique<MissingHeaderWatch>(invocation_));
    if (request_.wants_tokens) {
      preprocessor.setTokenWatcher([&](const clang::Token& token) {
        if (!token.isAnnotation() && !sources.isInSystemHeader(token.getLocation())) parsed.tokens.push_back(token);
      });
    }
    if (request_.only_preprocesses) {
      preprocessor.EnterMainSourceFile();
      preprocessor.LexTokensUntilEOF();
    } else {
      ASTFrontendAction::ExecuteAction();
    }
    if (!compiler.getDiagnostics().hasFatalErrorOccurred()) use_(parsed);
  }

 private:
  const Invocation& invocation_;
  const ParseRequest& request_;
  Gate& gate_;
  llvm::function_ref<void(const Parsed&)> use_;
  std::optional<Parsed> parsed_;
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
  // Without carets Clang does not print its own count of errors.
  std::vector<std::string> command{"clang++",
                                   "--no-default-config",
                                   request.is_c ? "-std=gnu17" : "-std=c++20",
                                   "-fno-caret-diagnostics",
                                   "-Wno-pragma-once-outside-header",
                                   "-Winvalid-utf8",
                                   "-DKB_PARSE",
                                   "-resource-dir=" + invocation.resource_directory,
                                   "-isystem",
                                   invocation.include_directory};
  if (!request.is_c) llvm::append_values(command, "-isystem", invocation.include_directory + "/kernelbind/compat");
  command.insert(command.end(), request.header_flags.begin(), request.header_flags.end());
  command.insert(command.end(), invocation.flags.begin(), invocation.flags.end());
  command.insert(command.end(), {"-isystem", invocation.include_directory + "/kernelbind/amp"});

  // Returns whether the parse began.
  const auto run = [&](const std::vector<std::string>& precompiled) {
    std::vector<std::string> whole = command;
    // Before the invocation's flags, so that the user's have the last word.
    whole.insert(whole.begin() + 1, request.source_flags.begin(), request.source_flags.end());
    llvm::append_range(whole, invocation.source_flags);
    llvm::append_range(whole, precompiled);
    whole.insert(whole.end(), {"-fsyntax-only", "-x", request.is_c ? "c" : "c++", request.source});
    Gate gate(diagnostics);
    gate.is_open = precompiled.empty();
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), &overlay);
    clang::tooling::ToolInvocation clang(whole, std::make_unique<Action>(invocation, request, gate, use), files.get());
    clang.setDiagnosticConsumer(&gate);
    clang.run();
    return gate.is_open;
  };
  if (!invocation.cache.empty() && !request.is_c) {
    const PrecompiledHeader header(invocation.cache, command, request.header_flags);
    if ((header.exists() && run(header.flags())) || (header.build() && run(header.flags()))) return;
  }
  run({});
}

}  // namespace kbt
