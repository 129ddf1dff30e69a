#include "parse/shared_headers.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/xxhash.h>

namespace kbt {

using namespace clang;

// Precompiles into memory, and notes the numbers that declarations get.
class SharedStart::Writer : public PCHGenerator, DelegatingDeserializationListener {
 public:
  Writer(CompilerInstance& compiler, SharedStart& start)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", std::make_shared<PCHBuffer>(),
                     compiler.getCodeGenOpts(), {}),
        DelegatingDeserializationListener(&getWriter(), /*DeletePrevious=*/false),
        start_(start) {}

  ASTDeserializationListener* GetASTDeserializationListener() override { return this; }

  void DeclRead(GlobalDeclID id, const Decl* decl) override {
    DelegatingDeserializationListener::DeclRead(id, decl);
    if (isa<FunctionDecl>(decl) && !isa<CXXMethodDecl>(decl)) loaded_functions_.push_back(decl);
  }

  void HandleTranslationUnit(ASTContext& ast) override {
    PCHGenerator::HandleTranslationUnit(ast);
    if (!hasEmittedPCH()) return;
    for (const Decl* decl : ast.getTranslationUnitDecl()->noload_decls()) {
      if (!decl->isFromASTFile()) start_.top_level_.push_back(getWriter().getDeclID(decl).getRawValue());
    }
    // Clang does not write down that it marked a declaration of an earlier precompiled header as referenced.
    for (const Decl* decl : loaded_functions_) {
      if (decl->isThisDeclarationReferenced()) start_.referenced_.push_back(getWriter().getDeclID(decl).getRawValue());
    }
  }

  // Empty if the parse had errors.
  StringRef bytes() const { return hasEmittedPCH() ? StringRef(getPCH().data(), getPCH().size()) : ""; }

 private:
  SharedStart& start_;
  std::vector<const Decl*> loaded_functions_;
};

std::string SharedStart::text_of(ArrayRef<IncludeLine> lines) {
  std::string text;
  for (const IncludeLine& line : lines) text += line.text + '\n';
  return text;
}

std::unique_ptr<ASTConsumer> SharedStart::make_writer(CompilerInstance& compiler) {
  return std::make_unique<Writer>(compiler, *this);
}

void SharedStart::keep(CompilerInstance& compiler, const Parsed& parsed, bool is_clean) {
  SourceManager& sources = compiler.getSourceManager();
  first_line_ = sources.getLocForStartOfFile(sources.getMainFileID());
  size_ = sources.getNextLocalOffset() - first_line_.getRawEncoding();
  for (const auto& [hash, file, spelling, beside_includer, entered] : parsed.inclusions) {
    inclusions_.push_back({hash, file.getName().str(), spelling, beside_includer, entered});
    const StringRef text = sources.getMemoryBufferForFileOrFake(file).getBuffer();
    const bool is_new = hashes_.try_emplace(file.getName().str(), llvm::xxh3_64bits(text)).second;
    // A precompiled header forgets the macros that were pushed.
    is_clean &= !is_new || !text.contains("push_macro");
  }
  for (const auto& [file, ranges] : parsed.skipped) {
    if (file == sources.getMainFileID() || !sources.getFileEntryForID(file)) continue;
    // A precompiled header makes the file names that #line gave absolute.
    is_clean &= !sources.getSLocEntry(file).getFile().hasLineDirectives();
    skipped_[sources.getLocForStartOfFile(file)] = ranges;
  }
  const StringRef bytes = static_cast<const Writer&>(compiler.getASTConsumer()).bytes();
  if (!is_clean || bytes.empty() || !write(bytes)) return;

  toolkit_includes_ = parsed.toolkit_includes;
  missing_headers_ = parsed.missing_headers;
  for (Token token : parsed.tokens) {
    if (token.is(tok::eof)) continue;
    // Without this pointer into a buffer that is about to go, Clang finds a literal's text by its place.
    if (token.isLiteral()) token.setLiteralData(nullptr);
    tokens_.emplace_back(token, token.getIdentifierInfo() ? token.getIdentifierInfo()->getName() : "");
  }
}

bool SharedStart::write(StringRef bytes) {
  llvm::SmallString<128> path;
  int descriptor = -1;
  if (llvm::sys::fs::createTemporaryFile("kernelbind", "pch", descriptor, path)) return false;
  remover_.setFile(path);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << bytes;
  stream.close();
  if (!stream.has_error()) file_ = path.str();
  stream.clear_error();
  return !file_.empty();
}

bool SharedStart::fits(const std::string& source, Overlay& overlay) const {
  return llvm::all_of(hashes_, [&](const auto& header) {
    const auto text = overlay.getBufferForFile(header.first);
    return text && llvm::xxh3_64bits((*text)->getBuffer()) == header.second &&
           !llvm::sys::fs::equivalent(header.first, source);
  });
}

void SharedStart::open_headers(CompilerInstance& compiler) const {
  // In the order of the parse, because a file keeps the first of its names.
  for (const KeptInclusion& inclusion : inclusions_) {
    if (const OptionalFileEntryRef file = compiler.getFileManager().getOptionalFileRef(inclusion.file, true))
      compiler.getSourceManager().getMemoryBufferForFileOrNone(*file);
  }
}

void SharedStart::replay(CompilerInstance& compiler, ArrayRef<IncludeLine> lines, Parsed& parsed) const {
  ASTReader& reader = *compiler.getASTReader();
  serialization::ModuleFile& loaded = reader.getModuleManager().getPrimaryModule();
  const SourceManager& sources = compiler.getSourceManager();
  const auto here = [&](SourceLocation place) { return reader.TranslateSourceLocation(loaded, place); };
  // The outermost #include lines count as the source's own.
  const auto directive_here = [&](SourceLocation place) {
    // For a place before those lines, this wraps round to a great number.
    std::size_t offset = place.getRawEncoding() - first_line_.getRawEncoding();
    for (const IncludeLine& line : lines) {
      if (offset <= line.text.size())
        return sources.getComposedLoc(sources.getMainFileID(), line.begin + static_cast<unsigned>(offset));
      offset -= line.text.size() + 1;
    }
    return here(place);
  };

  for (const auto& [hash, name, spelling, beside_includer, entered] : inclusions_) {
    if (const OptionalFileEntryRef file = compiler.getFileManager().getOptionalFileRef(name))
      parsed.inclusions.push_back({directive_here(hash), *file, spelling, beside_includer, entered});
  }
  for (const SourceLocation hash : toolkit_includes_) parsed.toolkit_includes.push_back(directive_here(hash));
  for (MissingHeader header : missing_headers_) {
    header.hash = directive_here(header.hash);
    header.written.setBegin(directive_here(header.written.getBegin()));
    header.written.setEnd(directive_here(header.written.getEnd()));
    parsed.missing_headers.push_back(std::move(header));
  }
  for (const auto& [file, ranges] : skipped_) {
    std::vector<SourceRange>& own = parsed.skipped[sources.getFileID(here(file))];
    for (const SourceRange range : ranges) own.emplace_back(here(range.getBegin()), here(range.getEnd()));
  }
  for (const auto& [token, name] : tokens_) {
    Token& own = parsed.tokens.emplace_back(token);
    own.setLocation(here(token.getLocation()));
    if (!name.empty()) own.setIdentifierInfo(parsed.preprocessor.getIdentifierInfo(name));
  }

  const auto declaration = [&](std::uint64_t id) {
    return reader.GetLocalDecl(loaded, LocalDeclID::get(reader, loaded, id));
  };
  for (const std::uint64_t id : top_level_) parsed.shared.declarations.push_back(declaration(id));
  for (const std::uint64_t id : referenced_) declaration(id)->setReferenced();
  parsed.shared.begin = here(first_line_);
  parsed.shared.size = size_;
  if (!lines.empty()) parsed.preprocessor.setSkipMainFilePreamble(lines.back().end, /*StartOfLine=*/true);
}

}  // namespace kbt
