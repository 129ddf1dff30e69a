#include "parse/parse.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/Path.h>

#include "parse/precompiled.h"

namespace kbt {
namespace {

class InclusionRecorder : public clang::PPCallbacks {
 public:
  InclusionRecorder(const clang::SourceManager& sources, std::vector<Inclusion>& inclusions,
                    std::vector<clang::SourceLocation>& skipped)
      : sources_(sources), inclusions_(inclusions), skipped_(skipped) {}

  bool FileNotFound(llvm::StringRef name) override { return is_toolkit_header(name); }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef spelling, bool angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef search_path,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    recorded_ = file && !clang::SrcMgr::isSystem(kind);
    if (!file) skipped_.push_back(hash);
    if (!file || !recorded_) return;
    const clang::OptionalFileEntryRef includer = sources_.getFileEntryRefForID(sources_.getFileID(hash));
    const bool beside = !angled && includer && includer->getDir().getName() == search_path;
    inclusions_.push_back({hash, *file, spelling.str(), beside, true});
  }

  void FileSkipped(const clang::FileEntryRef&, const clang::Token&, clang::SrcMgr::CharacteristicKind) override {
    if (recorded_) inclusions_.back().entered = false;
  }

 private:
  const clang::SourceManager& sources_;
  std::vector<Inclusion>& inclusions_;
  std::vector<clang::SourceLocation>& skipped_;
  bool recorded_ = false;
};

// Holds back what Clang says before it opens: that may only be that the precompiled header is stale.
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
    std::string predefines = preprocessor.getPredefines() + "#include <kernelbind/kernel.h>\n";
    if (request_.as_device) predefines += "#include <kernelbind/emulation/as_device.h>\n";
    for (const std::string& directive : invocation_.prelude) predefines += directive + "\n";
    preprocessor.setPredefines(predefines);
    const clang::SourceManager& sources = compiler.getSourceManager();
    preprocessor.addPPCallbacks(std::make_unique<InclusionRecorder>(sources, inclusions_, skipped_));
    if (request_.wants_tokens) {
      preprocessor.setTokenWatcher([&](const clang::Token& token) {
        if (!token.isAnnotation() && !sources.isInSystemHeader(token.getLocation())) tokens_.push_back(token);
      });
    }
    ASTFrontendAction::ExecuteAction();
    if (compiler.getDiagnostics().hasFatalErrorOccurred()) return;
    use_({compiler.getASTContext(), compiler.getPreprocessor(), compiler.getSema(), std::move(inclusions_),
          std::move(skipped_), std::move(tokens_)});
  }

 private:
  const Invocation& invocation_;
  const ParseRequest& request_;
  Gate& gate_;
  llvm::function_ref<void(const Parsed&)> use_;
  std::vector<Inclusion> inclusions_;
  std::vector<clang::SourceLocation> skipped_;
  std::vector<clang::Token> tokens_;
};

}  // namespace

bool complete_type(clang::Sema& sema, clang::QualType type, clang::SourceLocation where) {
  return sema.isCompleteType(where, type);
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
                                   "-std=c++20",
                                   "-fno-caret-diagnostics",
                                   "-Wno-pragma-once-outside-header",
                                   "-Winvalid-utf8",
                                   "-DKB_PARSE",
                                   "-resource-dir=" + invocation.resource_directory,
                                   "-isystem",
                                   invocation.include_directory,
                                   "-isystem",
                                   invocation.include_directory + "/kernelbind/compat"};
  command.insert(command.end(), request.flags.begin(), request.flags.end());
  command.insert(command.end(), invocation.flags.begin(), invocation.flags.end());
  command.insert(command.end(), {"-isystem", invocation.include_directory + "/kernelbind/amp"});

  // Returns whether the parse began.
  const auto run = [&](const std::vector<std::string>& precompiled) {
    std::vector<std::string> whole = command;
    llvm::append_range(whole, precompiled);
    whole.insert(whole.end(), {"-fsyntax-only", "-x", "c++", request.source});
    Gate gate(diagnostics);
    gate.is_open = precompiled.empty();
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), &overlay);
    clang::tooling::ToolInvocation clang(whole, std::make_unique<Action>(invocation, request, gate, use), files.get());
    clang.setDiagnosticConsumer(&gate);
    clang.run();
    return gate.is_open;
  };
  if (!invocation.cache.empty()) {
    const PrecompiledHeader header(invocation.cache, command, request.flags);
    if ((header.exists() && run(header.flags())) || (header.build() && run(header.flags()))) return;
  }
  run({});
}

}  // namespace kbt
