#include "analysis/unit.h"

#include <clang/AST/RawCommentList.h>
#include <llvm/Support/JSON.h>

namespace kbt {

using namespace clang;

namespace {

std::string valid_utf8(StringRef text) { return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text); }

}  // namespace

Location locate(const SourceManager& sources, SourceLocation at) {
  if (at.isInvalid()) return {};
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(at));
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry) return {};
  Location location{
      entry->getName().str(), sources.getLineNumber(file, offset), sources.getColumnNumber(file, offset), {}};
  StringRef line = sources.getBufferData(file).substr(offset + 1 - location.column);
  if (location.line == 1 && location.column > 3 && line.consume_front("\xEF\xBB\xBF")) location.column -= 3;
  location.text = line.take_until([](char c) { return c == '\n' || c == '\r'; }).take_front(400).str();
  if (location.file.starts_with("./")) location.file.erase(0, 2);
  return location;
}

Location Unit::locate(SourceLocation at) const { return kbt::locate(sources(), at); }

Diagnostic& Unit::error(Code code, SourceLocation at, std::string message) const {
  return diagnostics.error(code, locate(at), std::move(message));
}

SourceFile* Unit::file_at(SourceLocation at) const {
  if (at.isInvalid() || !at.isFileID()) return nullptr;
  const auto found = user_files.find(sources().getFileEntryForID(sources().getFileID(at)));
  return found == user_files.end() ? nullptr : &source.files[found->second];
}

bool Unit::is_users(const Decl& decl) const {
  return file_at(sources().getExpansionLoc(decl.getLocation())) != nullptr;
}

bool Unit::is_ours(const Decl& decl) const {
  return sources()
      .getFilename(sources().getExpansionLoc(decl.getLocation()))
      .starts_with(include_directory + "/kernelbind/");
}

std::optional<Anchor> Unit::anchor(SourceRange range) const {
  const CharSourceRange written =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources(), ast.getLangOpts());
  SourceFile* file = written.isValid() ? file_at(written.getBegin()) : nullptr;
  if (!file) return std::nullopt;
  return Anchor{file, {sources().getFileOffset(written.getBegin()), sources().getFileOffset(written.getEnd())}};
}

std::string Unit::text(SourceRange range) const {
  StringRef written = Lexer::getSourceText(CharSourceRange::getTokenRange(range), sources(), ast.getLangOpts());
  if (written.empty()) written = Lexer::getSourceText(sources().getExpansionRange(range), sources(), ast.getLangOpts());
  const std::string terminated = written.str();
  Lexer lexer({}, ast.getLangOpts(), terminated.data(), terminated.data(), terminated.data() + terminated.size());
  std::string result;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (!result.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine())) result += ' ';
    result.append(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return valid_utf8(result);
}

std::string Unit::doc(const Decl& decl) const {
  const RawComment* comment = ast.getRawCommentForAnyRedecl(&decl);
  return comment ? valid_utf8(comment->getFormattedText(sources(), ast.getDiagnostics())) : "";
}

bool has_annotation(const Decl& decl, StringRef text) {
  return llvm::any_of(decl.redecls(), [&](const Decl* declaration) {
    return llvm::any_of(declaration->specific_attrs<AnnotateAttr>(),
                        [&](const AnnotateAttr* attribute) { return attribute->getAnnotation() == text; });
  });
}

bool is_kb(const NamedDecl* decl, StringRef name) {
  if (!decl || !decl->getIdentifier() || decl->getName() != name) return false;
  const DeclContext* context = decl->getDeclContext();
  while (context->isInlineNamespace()) context = context->getParent();
  const auto* space = dyn_cast<NamespaceDecl>(context);
  return space && space->getName() == "kb" && space->getParent()->getRedeclContext()->isTranslationUnit();
}

const ClassTemplateSpecializationDecl* as_kb(QualType type, StringRef name) {
  const auto* record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type.getNonReferenceType()->getAsCXXRecordDecl());
  return is_kb(record, name) ? record : nullptr;
}

int rank_of(const ClassTemplateSpecializationDecl& specialization) {
  return static_cast<int>(specialization.getTemplateArgs().asArray().back().getAsIntegral().getSExtValue());
}

const FunctionDecl& as_written(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return pattern ? *pattern : function;  // NOLINT(bugprone-return-const-ref-from-parameter): the AST owns it.
}

void each_statement(const Stmt* statement, llvm::function_ref<void(const Stmt&)> visit) {
  if (!statement) return;
  visit(*statement);
  for (const Stmt* child : statement->children()) each_statement(child, visit);
}

}  // namespace kbt
