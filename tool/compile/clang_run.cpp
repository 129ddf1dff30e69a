#include "compile/clang_run.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compile/host_tables.h"
#include "compile/llvm_setup.h"
#include "compile/narrow_stores.h"
#include "compile/passes/pipeline.h"
#include "compile/passes/windows.h"

namespace kbt {
namespace {

// Hashes each file before Clang reads it, so that an edit during the build makes the product stale.
class InputRecorder : public llvm::vfs::ProxyFileSystem {
 public:
  InputRecorder(Cache& cache, Digests& inputs)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), cache_(cache), inputs_(inputs) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const std::string name = path.str();
    if (llvm::sys::fs::is_regular_file(name)) inputs_[name] = cache_.digest_of(name);
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  Cache& cache_;
  Digests& inputs_;
};

Location presumed_place(const clang::Diagnostic& info) {
  if (info.getLocation().isInvalid() || !info.hasSourceManager()) return {};
  const clang::SourceManager& sources = info.getSourceManager();
  const clang::SourceLocation in_file = sources.getFileLoc(info.getLocation());
  const clang::PresumedLoc place = sources.getPresumedLoc(in_file);
  if (place.isInvalid()) return {};
  const auto [file, offset] = sources.getDecomposedLoc(in_file);
  const llvm::StringRef line = sources.getBufferData(file).substr(offset + 1 - place.getColumn()).split('\n').first;
  return {place.getFilename(), place.getLine(), place.getColumn(), line.str()};
}

class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  explicit ErrorCollector(ClangRun& run) : run_(run) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level != clang::DiagnosticsEngine::Note) is_in_error_ = level >= clang::DiagnosticsEngine::Error;
    if (!is_in_error_) return;
    if (level != clang::DiagnosticsEngine::Note) run_.errors.emplace_back();
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    if (info.getID() == clang::diag::err_cuda_ovl_target)
      message += "; give each declaration the same __global__ or __device__";
    run_.errors.back().push_back({presumed_place(info), message.str().str()});
    if (info.getID() == clang::diag::err_pp_file_not_found)
      run_.missing_header = message.str().split('\'').second.rsplit('\'').first;
  }

 private:
  ClangRun& run_;
  bool is_in_error_ = false;
};

class PrecompileToMemory : public clang::GeneratePCHAction {
 public:
  explicit PrecompileToMemory(std::shared_ptr<clang::PCHBuffer> buffer) : buffer_(std::move(buffer)) {}

 protected:
  // The header gets no time stamps, because the cache goes by its inputs' bytes.
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    return std::make_unique<clang::PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", buffer_,
                                                 compiler.getCodeGenOpts(),
                                                 llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
                                                 /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }

 private:
  std::shared_ptr<clang::PCHBuffer> buffer_;
};

void execute(clang::CompilerInstance& compiler, Product product, ClangRun& run) {
  if (product == Product::precompiled_header) {
    compiler.getFrontendOpts().ProgramAction = clang::frontend::GeneratePCH;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    const auto buffer = std::make_shared<clang::PCHBuffer>();
    PrecompileToMemory action(buffer);
    compiler.ExecuteAction(action);
    run.product.assign(buffer->Data.begin(), buffer->Data.end());
    return;
  }
  compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder& builder) {
    add_passes(builder, run.errors, product == Product::lane_reports ? &run.lane_reports : nullptr);
  });
  if (llvm::Triple(compiler.getTargetOpts().Triple).isOSWindows()) {
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder& builder) {
      add_windows_passes(builder, compiler.getHeaderSearchOpts().Sysroot + "/lib", compiler.getVirtualFileSystem());
    });
  }
  llvm::SmallString<0> code;
  compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(code));
  if (product == Product::lane_reports) {
    clang::EmitLLVMOnlyAction action;
    compiler.ExecuteAction(action);
  } else if (compiler.getLangOpts().CUDAIsDevice) {
    clang::EmitAssemblyAction action;
    compiler.ExecuteAction(action);
    if (!code.empty()) run.product = split_narrow_stores(code.str());
  } else {
    EmitObjectWithTables action;
    compiler.ExecuteAction(action);
    run.product = code.str();
  }
}

void drive(const std::vector<std::string>& command, Product product, Cache& cache, std::string_view text,
           ClangRun& run) {
  ErrorCollector collector(run);
  clang::DiagnosticOptions options;
  clang::CreateInvocationOptions driver;
  driver.Diags =
      clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), options, &collector, false);
  const auto words = llvm::map_to_vector(command, [](const std::string& word) { return word.c_str(); });
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words, driver);
  if (!invocation) return;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  // The cache has checked the precompiled header.
  invocation->getPreprocessorOpts().DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  if (!text.empty()) {
    const std::string file = invocation->getFrontendOpts().Inputs.front().getFile().str();
    run.inputs[file] = cache.digest_of(file);
    invocation->getPreprocessorOpts().addRemappedFile(file, llvm::MemoryBuffer::getMemBufferCopy(text, file).release());
  }

  clang::CompilerInstance compiler(std::move(invocation));
  compiler.createVirtualFileSystem(llvm::makeIntrusiveRefCnt<InputRecorder>(cache, run.inputs), &collector);
  compiler.createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  // Clang wants an explicit instantiation to repeat the __device__ that the tool gave its template, and nvcc does not.
  // The parse has checked the instantiation, and whatever uses it instantiates it anyway.
  if (compiler.getLangOpts().CUDA) {
    compiler.getDiagnostics().setSeverity(clang::diag::err_explicit_instantiation_not_known,
                                          clang::diag::Severity::Ignored, {});
  }
  // The analysis has let through only the case labels that skip a harmless variable.
  if (compiler.getLangOpts().MSVCCompat) {
    compiler.getDiagnostics().setSeverity(clang::diag::err_switch_into_protected_scope, clang::diag::Severity::Ignored,
                                          {});
  }
  execute(compiler, product, run);
}

}  // namespace

ClangRun run_clang(const std::vector<std::string>& command, Product product, Cache& cache, std::string_view text) {
  ClangRun run;
  const bool has_ended = llvm::CrashRecoveryContext().RunSafely([&] { drive(command, product, cache, text, run); });
  if (run.errors.empty() && (!has_ended || run.product.empty())) {
    const std::string reason = take_fatal_error();
    run.errors.push_back(
        {{{},
          "the built-in compiler cannot compile this source" + (reason.empty() ? "" : " (" + reason + ")") +
              "; choose the system's compiler, and please report this"}});
  }
  return run;
}

}  // namespace kbt
