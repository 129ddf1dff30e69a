#include "analysis/source/unit.h"

#include <clang/AST/RawCommentList.h>
#include <llvm/Support/JSON.h>

#include "parse/text_file.h"

namespace kbt {

using namespace clang;

namespace {

std::string valid_utf8(StringRef text) { return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text); }

void each_declaration_in(const DeclContext& context, const Unit& unit, llvm::function_ref<void(const Decl&)> visit) {
  for (const Decl* decl : unit.members(context)) {
    if (decl->isImplicit() || !unit.is_users(*decl)) continue;
    isa<NamespaceDecl, LinkageSpecDecl>(decl) ? each_declaration_in(*cast<DeclContext>(decl), unit, visit)
                                              : visit(*decl);
  }
}

// Moves a location to where a #line directive says that its text came from. If that file can be read, the excerpt is
// taken from there too. The column then says nothing about it, and becomes the line's start.
void follow_line_directive(const SourceManager& sources, SourceLocation at, Location& location) {
  const PresumedLoc presumed = sources.getPresumedLoc(at), actual = sources.getPresumedLoc(at, false);
  if (presumed.isInvalid() || sources.isInSystemHeader(at)) return;
  location.line += presumed.getLine() - actual.getLine();
  if (StringRef(presumed.getFilename()) == actual.getFilename()) return;
  location.file = presumed.getFilename();
  const auto file = llvm::MemoryBuffer::getFile(location.file);
  if (!file) return;
  const std::string whole = as_utf8((*file)->getBuffer());
  StringRef rest = whole;
  for (unsigned line = 1; line < location.line; ++line) rest = rest.split('\n').second;
  const StringRef text = rest.split('\n').first.rtrim('\r').take_front(400);
  location.text = text.str();
  location.column = static_cast<unsigned>(text.size() - text.ltrim().size()) + 1;
}

}  // namespace

Location locate(const SourceManager& sources, const Overlay& overlay, SourceLocation at) {
  if (at.isInvalid()) return {};
  auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(at));
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry) return {};
  Location location{
      entry->getName().str(), sources.getLineNumber(file, offset), sources.getColumnNumber(file, offset), {}};
  if (location.file.starts_with("./")) location.file.erase(0, 2);
  StringRef text = sources.getBufferData(file);
  if (const Respelling* respelling = overlay.respelling(text)) {
    text = respelling->original;
    if (offset > text.size()) return {location.file, 0, 0, {}};
    // Only inside a launch can Clang's line be wrong, because its parts have changed places.
    const auto launch = std::ranges::upper_bound(respelling->launches, offset, {}, &LaunchText::end);
    const unsigned start = launch == respelling->launches.end() ? offset : std::min(launch->begin, offset);
    location.line -= static_cast<unsigned>(StringRef(respelling->text).slice(start, offset).count('\n'));
    offset = respelling->original_offset(offset);
    location.line += static_cast<unsigned>(text.slice(start, offset).count('\n'));
    location.column = offset - static_cast<unsigned>(text.take_front(offset).rfind('\n'));
  }
  StringRef line = text.substr(offset + 1 - location.column);
  if (location.line == 1 && location.column > 3 && line.consume_front("\xEF\xBB\xBF")) location.column -= 3;
  location.text = line.take_until([](char c) { return c == '\n' || c == '\r'; }).take_front(400).str();
  follow_line_directive(sources, sources.getFileLoc(at), location);
  return location;
}

Unit Unit::reporting_to(Diagnostics& other) const {
  return {ast, sema, overlay, shared, source, other, include_directory, links, side, user_files};
}

Location Unit::locate(SourceLocation at) const { return kbt::locate(sources(), overlay, at); }

Diagnostic& Unit::error(Code code, SourceLocation at, std::string message) const {
  return diagnostics.error(code, locate(at), std::move(message));
}

SourceFile* Unit::file_at(SourceLocation at) const {
  if (at.isInvalid() || !at.isFileID()) return nullptr;
  const auto found = user_files.find(sources().getFileEntryForID(sources().getFileID(at)));
  if (found == user_files.end()) return nullptr;
  SourceFile& file = source.files[found->second];
  return sources().getFileOffset(at) <= file.text.size() ? &file : nullptr;  // The overlay may have added to it.
}

bool Unit::is_users(const Decl& decl) const {
  return file_at(sources().getExpansionLoc(decl.getLocation())) != nullptr;
}

bool Unit::is_ours(const Decl& decl) const {
  const StringRef file = sources().getFilename(sources().getExpansionLoc(decl.getLocation()));
  return llvm::sys::path::convert_to_slash(file).starts_with(include_directory + "/kernelbind/");
}

bool Unit::is_in_first_header(SourceLocation at) const {
  return sources().isLoadedSourceLocation(at) &&
         (shared.size == 0 || !sources().isInSLocAddrSpace(at, shared.begin, shared.size));
}

bool Unit::is_before(SourceLocation a, SourceLocation b) const {
  // Clang would put a shared start before the first header, though it was precompiled on top of that.
  if (is_in_first_header(a) != is_in_first_header(b)) return is_in_first_header(a);
  return sources().isBeforeInTranslationUnit(a, b);
}

std::vector<const Decl*> Unit::members(const DeclContext& context) const {
  if (!context.isTranslationUnit()) return {context.decls_begin(), context.decls_end()};
  std::vector<const Decl*> all = shared.declarations;
  llvm::copy_if(context.noload_decls(), std::back_inserter(all), std::not_fn(std::mem_fn(&Decl::isFromASTFile)));
  return all;
}

std::optional<Anchor> Unit::anchor(SourceRange range) const {
  const CharSourceRange written =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources(), ast.getLangOpts());
  SourceFile* file = written.isValid() ? file_at(written.getBegin()) : nullptr;
  if (!file) return std::nullopt;
  const auto [id, begin] = sources().getDecomposedLoc(written.getBegin());
  const unsigned end = sources().getFileOffset(written.getEnd());
  const Respelling* respelling = overlay.respelling(sources().getBufferData(id));
  if (!respelling || begin == end) return Anchor{file, {begin, end}};
  return Anchor{file, {respelling->original_offset(begin), respelling->original_offset(end - 1) + 1}};
}

std::optional<Anchor> Unit::expansion(SourceRange range) const {
  return anchor(sources().getExpansionRange(range).getAsRange());
}

std::optional<Anchor> Unit::spelling(SourceLocation token) const { return anchor(sources().getSpellingLoc(token)); }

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

bool is_marked(const FunctionDecl& function, StringRef text) {
  const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
  return has_annotation(function, text) || (primary && has_annotation(*primary->getTemplatedDecl(), text));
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

const ClassTemplateSpecializationDecl* as_texture(QualType type) {
  const ClassTemplateSpecializationDecl* readable = as_kb(type, "texture");
  return readable ? readable : as_kb(type, "writeonly_texture");
}

const ClassTemplateSpecializationDecl* as_view_or_texture(QualType type) {
  const ClassTemplateSpecializationDecl* view = as_kb(type, "view");
  return view ? view : as_texture(type);
}

bool is_texture_reference(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const CXXRecordDecl* pattern = record ? record->getTemplateInstantiationPattern() : nullptr;
  return pattern && has_annotation(*pattern, "kb::texture_reference");
}

bool has_typedef(QualType type, StringRef name) {
  const auto* alias = type->getAs<TypedefType>();
  if (!alias) return false;
  const TypedefNameDecl& decl = *alias->getDecl()->getCanonicalDecl();
  const bool is_systems = decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
  return (is_systems && decl.getName() == name) || has_typedef(alias->desugar(), name);
}

int rank_of(const ClassTemplateSpecializationDecl& specialization) {
  return static_cast<int>(specialization.getTemplateArgs().asArray().back().getAsIntegral().getSExtValue());
}

bool is_named(const NamedDecl& decl, StringRef name) {
  // A .def file has each function compared with each of its names, and this spares nearly all of the work below.
  if (decl.getIdentifier() && !name.ends_with(decl.getName())) return false;
  const std::string qualified = "::" + decl.getQualifiedNameAsString();
  return name.starts_with("::") ? qualified == name : StringRef(qualified).ends_with("::" + name.str());
}

const FunctionDecl& as_written(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return pattern ? *pattern : function;  // NOLINT(bugprone-return-const-ref-from-parameter): the AST owns it.
}

llvm::SmallVector<const Stmt*> code_of(const FunctionDecl& function) {
  llvm::SmallVector<const Stmt*> code;
  if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function.getDefinition())) {
    for (const CXXCtorInitializer* initializer : constructor->inits()) code.push_back(initializer->getInit());
  }
  code.push_back(function.getBody());
  return code;
}

void each_declaration(const Unit& unit, llvm::function_ref<void(const Decl&)> visit) {
  each_declaration_in(*unit.ast.getTranslationUnitDecl(), unit, visit);
}

void each_statement(const Stmt* statement, llvm::function_ref<void(const Stmt&)> visit) {
  if (!statement) return;
  visit(*statement);
  for (const Stmt* child : statement->children()) each_statement(child, visit);
}

void each_statement(const FunctionDecl& function, llvm::function_ref<void(const Stmt&)> visit) {
  for (const Stmt* code : code_of(function)) each_statement(code, visit);
}

bool any_part(const Stmt* statement, llvm::function_ref<bool(const Stmt&)> test) {
  return statement && (test(*statement) ||
                       llvm::any_of(statement->children(), [&](const Stmt* child) { return any_part(child, test); }));
}

}  // namespace kbt
