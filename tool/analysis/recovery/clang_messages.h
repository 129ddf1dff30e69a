// Clang's own errors and warnings. They are held back, because code that uses the CUDA toolkit is bound to have some.
#pragma once

#include <vector>

#include "analysis/recovery/pieces.h"

namespace kbt {

class ClangMessages : public clang::DiagnosticConsumer {
 public:
  explicit ClangMessages(const Overlay& overlay) : overlay_(overlay) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override;

  // Puts in the keywords that Visual Studio lets templates leave out, and returns whether that calls for another parse.
  bool insert_missing_keywords(const Unit& unit, MendedFiles& mended) const;
  // Only Visual Studio can overload on restrict.
  void explain_restricted_overloads();
  // Drops those of the pieces that need the toolkit, and marks these as nvcc's to judge.
  void excuse(const Unit& unit, Pieces& pieces);
  // Returns whether there was an error.
  bool report(Diagnostics& diagnostics);

 private:
  struct Message {
    Diagnostic diagnostic;
    std::vector<clang::SourceLocation> places;  // Its own, then those of its notes.
    bool is_fatal;
    unsigned id;
  };

  const Overlay& overlay_;
  std::vector<Message> messages_;
};

}  // namespace kbt
