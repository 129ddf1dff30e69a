#include "analysis/source/clang_messages.h"

#include <clang/Basic/DiagnosticSema.h>

namespace kbt {

using namespace clang;

namespace {

// The errors of an unknown name. The first argument of each is the name, and the second, if there is one, is the scope.
constexpr unsigned kLookupFailures[] = {diag::err_undeclared_var_use, diag::err_unknown_typename,
                                        diag::err_no_template,        diag::err_no_member,
                                        diag::err_no_member_template, diag::err_typename_nested_not_found};

// NOLINTBEGIN(performance-no-int-to-ptr): Clang keeps a diagnostic's arguments as integers.
const IdentifierInfo* name_argument(const clang::Diagnostic& info, unsigned k) {
  if (info.getArgKind(k) == DiagnosticsEngine::ak_identifierinfo) return info.getArgIdentifier(k);
  if (info.getArgKind(k) != DiagnosticsEngine::ak_declarationname) return nullptr;
  return DeclarationName::getFromOpaqueInteger(info.getRawArg(k)).getAsIdentifierInfo();
}

const Decl* declaration_argument(const clang::Diagnostic& info, unsigned k) {
  switch (info.getArgKind(k)) {
    case DiagnosticsEngine::ak_nameddecl:
      return reinterpret_cast<const NamedDecl*>(info.getRawArg(k));
    case DiagnosticsEngine::ak_declcontext:
      return cast_or_null<Decl>(reinterpret_cast<const DeclContext*>(info.getRawArg(k)));
    case DiagnosticsEngine::ak_qualtype: {
      const QualType type = QualType::getFromOpaquePtr(reinterpret_cast<const void*>(info.getRawArg(k)));
      return type.isNull() ? nullptr : type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
    }
    default:
      return nullptr;
  }
}
// NOLINTEND(performance-no-int-to-ptr)

void read_arguments(const clang::Diagnostic& info, ClangMessage& message) {
  for (unsigned k = 0; k < info.getNumArgs(); ++k) {
    if (const Decl* decl = declaration_argument(info, k)) message.subjects.push_back(decl);
  }
  if (!llvm::is_contained(kLookupFailures, info.getID())) return;
  if (info.getNumArgs() > 1) message.scope = dyn_cast_or_null<DeclContext>(declaration_argument(info, 1));
  if (info.getNumArgs() == 1 || message.scope) message.unresolved = name_argument(info, 0);
}

}  // namespace

void ClangMessages::HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& info) {
  DiagnosticConsumer::HandleDiagnostic(level, info);
  llvm::SmallString<128> text;
  info.FormatDiagnostic(text);
  const auto place = [&](SourceLocation at) {
    return info.hasSourceManager() ? locate(info.getSourceManager(), overlay_, at) : Location{};
  };
  const Location at = place(info.getLocation());
  if (level == DiagnosticsEngine::Note && !messages_.empty()) {
    messages_.back().diagnostic.note(at, text.str().str());
    messages_.back().places.push_back(info.getLocation());
  } else if (level >= DiagnosticsEngine::Warning) {
    const Severity severity = level == DiagnosticsEngine::Warning ? Severity::warning : Severity::error;
    messages_.push_back({{severity, Code::clang, at, text.str().str(), {}, {}},
                         info.getID(),
                         level == DiagnosticsEngine::Fatal,
                         {info.getLocation()}});
    read_arguments(info, messages_.back());
    for (const FixItHint& hint : info.getFixItHints()) {
      if (place(hint.RemoveRange.getBegin()) == at) messages_.back().diagnostic.fix_it = hint.CodeToInsert;
    }
  }
}

bool ClangMessages::report(Diagnostics& diagnostics) {
  constexpr int kMostErrors = 20;
  const int before = diagnostics.error_count();
  // After a fatal error nothing has sorted out the errors that only mean that the toolkit is needed.
  if (!messages_.empty() && messages_.back().is_fatal) messages_.erase(messages_.begin(), messages_.end() - 1);
  for (ClangMessage& message : std::exchange(messages_, {})) {
    if (diagnostics.error_count() - before < kMostErrors) diagnostics.add(std::move(message.diagnostic));
  }
  return diagnostics.error_count() > before;
}

}  // namespace kbt
