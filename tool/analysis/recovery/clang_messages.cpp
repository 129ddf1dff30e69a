#include "analysis/recovery/clang_messages.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/Support/Regex.h>

namespace kbt {

using namespace clang;

namespace {

// Whether the name is undeclared here, and looks like one of the toolkit's.
bool is_toolkits(const Unit& unit, const Pieces& pieces, const IdentifierInfo& name) {
  static const llvm::Regex kNames(
      "^(cuda([A-Z].*)?|cu[A-Z].*|CU([a-z]|_|DA|FFT|BLAS|RAND|SPARSE|SOLVER|DNN|B_).*|"
      "cu(fft|blas|rand|sparse|solver|dnn|tensor)([A-Z_].*)?|(npp|Npp|NPP|nv[A-Z]|nv(tx|rtc|ml|jpeg|cuda)|nccl).*|"
      "thrust|cub|cooperative_groups|make_cuda.*|(tex|surf)([123]D|Cubemap).*|texture|surface|"
      "__[a-z][a-z0-9A-Z_]*|r?normf?|cyl_bessel_i[01]f?)$");
  return name.getTokenID() == tok::identifier && name.getBuiltinID() == 0 && kNames.match(name.getName()) &&
         pieces.named(&name).empty() && unit.ast.getTranslationUnitDecl()->lookup(&name).empty();
}

// Why the piece's errors may be ours and not the user's.
Obstacle own_excuse(const Unit& unit, const Pieces& pieces, const Piece& piece, const Diagnostic& first_error) {
  for (const Piece::Word& word : piece.words) {
    if (word.name->getTokenID() == tok::kw_asm) return Note{unit.locate(word.where), "inline assembly is for the GPU"};
    // kb:: and C++ AMP have a `texture` too, so the old texture references count only where the name is unknown.
    const bool is_ours = word.name->isStr("texture") && !StringRef(first_error.message).ends_with("named 'texture'");
    if (!is_ours && is_toolkits(unit, pieces, *word.name))
      return Note{unit.locate(word.where), fmt::format("'{}' needs the CUDA toolkit", word.name->getName().str())};
  }
  if (!StringRef(first_error.message).contains("cooperative_groups")) return std::nullopt;
  return Note{first_error.location, "the CPU lacks this part of cooperative groups"};
}

// Errors also follow from a declaration that is broken, or that Clang dropped whole.
Obstacle inherited_excuse(const Piece& piece, const std::vector<Piece*>& excused) {
  for (const Piece* other : excused) {
    llvm::SmallPtrSet<const IdentifierInfo*, 8> names;
    for (const Decl* decl : other->decls) {
      const FunctionDecl* function = decl->getAsFunction();
      const auto* named = dyn_cast<NamedDecl>(decl);
      if (named && (!function || function->isInvalidDecl())) names.insert(named->getIdentifier());
    }
    for (const Piece::Word& word : other->decls.empty() ? other->words : std::vector<Piece::Word>()) {
      if (word.name->getTokenID() == tok::kw_namespace) return other->not_compiled;  // It may have brought any name.
      if (word.name->getTokenID() == tok::identifier) names.insert(word.name);
    }
    if (llvm::is_contained(piece.uses, other) ||
        llvm::any_of(piece.words, [&](const Piece::Word& word) { return names.contains(word.name); })) {
      return other->not_compiled;
    }
  }
  return std::nullopt;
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
                         {info.getLocation()},
                         level == DiagnosticsEngine::Fatal,
                         info.getID()});
    for (const FixItHint& hint : info.getFixItHints()) {
      if (place(hint.RemoveRange.getBegin()) == at) messages_.back().diagnostic.fix_it = hint.CodeToInsert;
    }
  }
}

bool ClangMessages::insert_missing_keywords(const Unit& unit, MendedFiles& mended) const {
  constexpr unsigned kTemplate[] = {diag::err_missing_dependent_template_keyword, diag::err_template_kw_missing};
  constexpr unsigned kTypename[] = {diag::err_typename_missing, diag::ext_typename_missing};
  std::map<FileID, std::map<std::size_t, StringRef>> missing;
  for (const Message& message : messages_) {
    const bool is_template = llvm::is_contained(kTemplate, message.id);
    if (!is_template && !llvm::is_contained(kTypename, message.id)) continue;
    const SourceLocation at = unit.sources().getSpellingLoc(message.places[0]);
    const auto [file, offset] = unit.sources().getDecomposedLoc(at);
    const SourceFile* users = unit.file_at(at);
    const StringRef keyword = is_template ? "template " : "typename ";
    if (users && !StringRef(users->text).take_front(offset).ends_with(keyword)) missing[file][offset] = keyword;
  }
  for (const auto& [file, keywords] : missing) {
    std::string text = unit.file_at(unit.sources().getLocForStartOfFile(file))->text;
    for (const auto& [offset, keyword] : llvm::reverse(keywords)) text.insert(offset, keyword);
    mended[unit.sources().getFileEntryForID(file)->getUniqueID()] = std::move(text);
  }
  return !missing.empty();
}

void ClangMessages::explain_restricted_overloads() {
  constexpr unsigned kRepeats[] = {diag::err_redefinition, diag::err_member_redeclared,
                                   diag::err_constructor_redeclared};
  const auto has_restrict = [](const auto& placed) { return StringRef(placed.location.text).contains("restrict"); };
  for (Message& message : messages_) {
    Diagnostic& found = message.diagnostic;
    if (llvm::is_contained(kRepeats, message.id) && (has_restrict(found) || llvm::any_of(found.notes, has_restrict)))
      found.message += "; functions cannot differ only in restrict, so rename one, or keep one with restrict(amp, cpu)";
  }
}

void ClangMessages::excuse(const Unit& unit, Pieces& pieces) {
  const auto piece_of = [&](const Message& message) -> Piece* {
    for (const SourceLocation place : message.places) {
      if (Piece* piece = pieces.at(place)) return piece;
    }
    return nullptr;
  };
  std::vector<Piece*> excused;
  std::vector<Piece*> others;
  for (const Message& message : messages_) {
    Piece* piece = message.diagnostic.severity == Severity::error ? piece_of(message) : nullptr;
    if (!piece || std::exchange(piece->has_errors, true)) continue;
    piece->not_compiled = own_excuse(unit, pieces, *piece, message.diagnostic);
    (piece->not_compiled ? excused : others).push_back(piece);
  }
  for (std::size_t known = 0; std::exchange(known, excused.size()) < excused.size();) {
    for (Piece* piece : others) {
      if (piece->not_compiled) continue;
      piece->not_compiled = inherited_excuse(*piece, excused);
      if (piece->not_compiled) excused.push_back(piece);
    }
  }
  std::erase_if(messages_, [&](const Message& message) {
    // The overlay's ending has no line. Its errors are reported as those of --bind.
    const Location& at = message.diagnostic.location;
    return (!at.file.empty() && at.line == 0) || llvm::is_contained(excused, piece_of(message));
  });
}

bool ClangMessages::report(Diagnostics& diagnostics) {
  constexpr int kMostErrors = 20;
  const int before = diagnostics.error_count();
  // What ended the parse came too soon for the rest to be excused.
  if (!messages_.empty() && messages_.back().is_fatal) messages_.erase(messages_.begin(), messages_.end() - 1);
  for (Message& message : std::exchange(messages_, {})) {
    if (diagnostics.error_count() - before < kMostErrors) diagnostics.add(std::move(message.diagnostic));
  }
  return diagnostics.error_count() > before;
}

}  // namespace kbt
