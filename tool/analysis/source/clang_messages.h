// Clang's own errors and warnings. They are held back, because code that uses the CUDA toolkit is bound to have some.
#pragma once

#include <vector>

#include "analysis/source/unit.h"

namespace kbt {

struct ClangMessage {
  Diagnostic diagnostic;
  unsigned id;
  bool is_fatal;
  std::vector<clang::SourceLocation> places;  // Its own, then those of its notes.
  // The name, if the error is that Clang found no declaration of it.
  const clang::IdentifierInfo* unresolved = nullptr;
  const clang::DeclContext* scope = nullptr;      // Where Clang looked, if the name has a qualifier or an object.
  std::vector<const clang::Decl*> subjects = {};  // The declarations that it names, and those of the types.

  bool is_error() const { return diagnostic.severity == Severity::error; }
};

class ClangMessages : public clang::DiagnosticConsumer {
 public:
  explicit ClangMessages(const Overlay& overlay) : overlay_(overlay) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override;

  // The messages that have not been reported yet. The caller may change or remove any.
  std::vector<ClangMessage>& held() { return messages_; }
  // Passes on what is held, and returns whether that had an error.
  bool report(Diagnostics& diagnostics);

 private:
  const Overlay& overlay_;
  std::vector<ClangMessage> messages_;
};

}  // namespace kbt
