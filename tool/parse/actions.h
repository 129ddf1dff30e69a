// What Clang does in one run. Only parse.cpp starts such runs.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/FrontendAction.h>

#include "parse/parse.h"
#include "parse/shared_headers.h"

namespace kbt {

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

// What each action is given. All of it must outlive the action.
struct Job {
  const Invocation& invocation;
  const ParseRequest& request;
  Gate& gate;
};

// Reads a source with all of its headers, and calls `use` unless an error ended the parse.
std::unique_ptr<clang::FrontendAction> read_source(const Job& job, llvm::function_ref<void(const Parsed&)> use);
// Reads only `lines` of the source, and precompiles them as `start`.
std::unique_ptr<clang::FrontendAction> precompile_start(const Job& job, llvm::ArrayRef<IncludeLine> lines,
                                                        SharedStart& start);
// Like read_source, but takes `start` in the place of the source's `lines`.
std::unique_ptr<clang::FrontendAction> read_after_start(const Job& job, llvm::ArrayRef<IncludeLine> lines,
                                                        const SharedStart& start,
                                                        llvm::function_ref<void(const Parsed&)> use);

}  // namespace kbt
