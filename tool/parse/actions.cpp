#include "parse/actions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>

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
  Action(const Job& job, llvm::function_ref<void(const Parsed&)> use)
      : invocation_(job.invocation), request_(job.request), gate_(job.gate), use_(use) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (gate_.getNumErrors() > 0) return;
    gate_.is_open = true;
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    const clang::SourceManager& sources = compiler.getSourceManager();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    Parsed& parsed =
        parsed_.emplace(Parsed{compiler.getASTContext(), preprocessor, compiler.getSema(), {}, {}, {}, {}});
    begin(parsed);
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
    end(parsed);
  }

  // Provides what comes before the source.
  virtual void begin(Parsed& parsed) {
    std::string text = parsed.preprocessor.getPredefines() + (request_.is_c ? "" : "#include <kernelbind/kernel.h>\n");
    for (const std::string& directive : request_.directives) text += directive + "\n";
    for (const std::string& directive : invocation_.prelude) text += directive + "\n";
    for (const std::string& source : request_.earlier_sources) text += "#include \"" + source + "\"\n";
    parsed.preprocessor.setPredefines(text);
  }

  virtual void end(const Parsed& parsed) {
    if (!getCompilerInstance().getDiagnostics().hasFatalErrorOccurred()) use_(parsed);
  }

  const ParseRequest& request() const { return request_; }
  const Gate& gate() const { return gate_; }

 private:
  const Invocation& invocation_;
  const ParseRequest& request_;
  Gate& gate_;
  llvm::function_ref<void(const Parsed&)> use_;
  std::optional<Parsed> parsed_;
};

class PrecompileStart : public Action {
 public:
  PrecompileStart(const Job& job, llvm::ArrayRef<IncludeLine> lines, SharedStart& start)
      : Action(job, {}), start_(start), lines_(lines) {}

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  // The input becomes a file that exists only in memory. It is beside the source, where a name in quotes is looked for.
  bool PrepareToExecuteAction(clang::CompilerInstance& compiler) override {
    clang::FrontendInputFile& input = compiler.getFrontendOpts().Inputs.front();
    input = {input.getFile().str() + ".shared-start", input.getKind()};
    compiler.getPreprocessorOpts().addRemappedFile(
        input.getFile(), llvm::MemoryBuffer::getMemBufferCopy(SharedStart::text_of(lines_)).release());
    compiler.getLangOpts().CompilingPCH = true;
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    return start_.make_writer(compiler);
  }

  void end(const Parsed& parsed) override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (request().only_preprocesses) {
      parsed.sema.Initialize();
      compiler.getASTConsumer().HandleTranslationUnit(parsed.ast);
    }
    // Nobody listens to a run that only preprocesses.
    start_.keep(compiler, parsed, request().only_preprocesses || gate().getNumWarnings() == 0);
  }

  SharedStart& start_;
  llvm::ArrayRef<IncludeLine> lines_;
};

class ContinueStart : public Action {
 public:
  ContinueStart(const Job& job, llvm::ArrayRef<IncludeLine> lines, const SharedStart& start,
                llvm::function_ref<void(const Parsed&)> use)
      : Action(job, use), start_(start), lines_(lines) {}

 private:
  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    start_.open_headers(compiler);
    return true;
  }

  void begin(Parsed& parsed) override { start_.replay(getCompilerInstance(), lines_, parsed); }

  const SharedStart& start_;
  llvm::ArrayRef<IncludeLine> lines_;
};

}  // namespace

std::unique_ptr<clang::FrontendAction> read_source(const Job& job, llvm::function_ref<void(const Parsed&)> use) {
  return std::make_unique<Action>(job, use);
}

std::unique_ptr<clang::FrontendAction> precompile_start(const Job& job, llvm::ArrayRef<IncludeLine> lines,
                                                        SharedStart& start) {
  return std::make_unique<PrecompileStart>(job, lines, start);
}

std::unique_ptr<clang::FrontendAction> read_after_start(const Job& job, llvm::ArrayRef<IncludeLine> lines,
                                                        const SharedStart& start,
                                                        llvm::function_ref<void(const Parsed&)> use) {
  return std::make_unique<ContinueStart>(job, lines, start, use);
}

}  // namespace kbt
