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

namespace kbt {
namespace {

class InclusionRecorder : public clang::PPCallbacks {
 public:
  InclusionRecorder(const clang::SourceManager& sources, std::vector<Inclusion>& inclusions)
      : sources_(sources), inclusions_(inclusions) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef spelling, bool angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef search_path,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    recorded_ = file && !clang::SrcMgr::isSystem(kind);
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
  bool recorded_ = false;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const Invocation& invocation, llvm::function_ref<void(const Parsed&)> use)
      : invocation_(invocation), use_(use) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    std::string predefines = preprocessor.getPredefines() + "#include <kernelbind/kernel.h>\n";
    for (const std::string& directive : invocation_.prelude) predefines += directive + "\n";
    preprocessor.setPredefines(predefines);
    preprocessor.addPPCallbacks(std::make_unique<InclusionRecorder>(compiler.getSourceManager(), inclusions_));
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    use_({compiler.getASTContext(), compiler.getPreprocessor(), compiler.getSema(), std::move(inclusions_)});
  }

 private:
  const Invocation& invocation_;
  llvm::function_ref<void(const Parsed&)> use_;
  std::vector<Inclusion> inclusions_;
};

}  // namespace

bool complete_type(clang::Sema& sema, clang::QualType type, clang::SourceLocation where) {
  return sema.isCompleteType(where, type);
}

void parse(const Invocation& invocation, const std::string& source, const std::vector<std::string>& defines,
           clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(const Parsed&)> use) {
  // Without carets Clang does not print its own count of errors.
  std::vector<std::string> command{"clang++",
                                   "--no-default-config",
                                   "-fsyntax-only",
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
  command.insert(command.end(), defines.begin(), defines.end());
  command.insert(command.end(), invocation.flags.begin(), invocation.flags.end());
  command.insert(command.end(), {"-x", "c++", source.starts_with('-') ? "./" + source : source});

  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::tooling::ToolInvocation run(command, std::make_unique<Action>(invocation, use), files.get());
  run.setDiagnosticConsumer(&diagnostics);
  run.run();
}

}  // namespace kbt
