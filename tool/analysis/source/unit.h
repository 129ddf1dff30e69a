// One reading of one source: the AST, and the way from its places to the model's.
#pragma once

#include <optional>
#include <string>

#include "analysis/source/clang.h"
#include "model/diagnostic.h"
#include "model/library.h"
#include "parse/overlay.h"

namespace clang {
class Sema;
}  // namespace clang

namespace kbt {

// Which compiler's view of the source a reading is.
enum class Side { both, cpu, gpu };

struct Anchor {
  SourceFile* file;
  Span span;
};

struct Unit {
  clang::ASTContext& ast;
  clang::Sema& sema;
  const Overlay& overlay;
  Source& source;
  Diagnostics& diagnostics;
  std::string include_directory;
  Side side = Side::both;
  llvm::DenseMap<const clang::FileEntry*, int> user_files = decltype(user_files)();

  const clang::SourceManager& sources() const { return ast.getSourceManager(); }

  // The same, for work whose errors are looked at before they count.
  Unit reporting_to(Diagnostics& other) const;

  Location locate(clang::SourceLocation at) const;
  Diagnostic& error(Code code, clang::SourceLocation at, std::string message) const;

  // Null if the place is not written in one of the user's files.
  SourceFile* file_at(clang::SourceLocation at) const;
  bool is_users(const clang::Decl& decl) const;
  // Whether it is from one of kernelbind's headers.
  bool is_ours(const clang::Decl& decl) const;

  // Empty if the range is only part of a macro's body.
  std::optional<Anchor> anchor(clang::SourceRange range) const;
  // The same, but a macro counts whole.
  std::optional<Anchor> expansion(clang::SourceRange range) const;
  // The token where it is written, which may be in a macro's body.
  std::optional<Anchor> spelling(clang::SourceLocation token) const;
  // The source text, on one line and without comments.
  std::string text(clang::SourceRange range) const;
  std::string doc(const clang::Decl& decl) const;
};

Location locate(const clang::SourceManager& sources, const Overlay& overlay, clang::SourceLocation at);

bool has_annotation(const clang::Decl& decl, llvm::StringRef text);
// The same, or of the template that it specialises.
bool is_marked(const clang::FunctionDecl& function, llvm::StringRef text);
// Whether this is kb::`name`.
bool is_kb(const clang::NamedDecl* decl, llvm::StringRef name);
// The specialisation of kb::`name` that the type is, or refers to; or null.
const clang::ClassTemplateSpecializationDecl* as_kb(clang::QualType type, llvm::StringRef name);
// The same for kb::texture or kb::writeonly_texture.
const clang::ClassTemplateSpecializationDecl* as_texture(clang::QualType type);
// The same for those or kb::view.
const clang::ClassTemplateSpecializationDecl* as_view_or_texture(clang::QualType type);
// Whether the type is written with this typedef, at any depth.
bool has_typedef(clang::QualType type, llvm::StringRef name);
// The N of a kb::index, a kb::shape, a kb::view or a texture.
int rank_of(const clang::ClassTemplateSpecializationDecl& specialization);
// Whether a name on the command line, such as "scan" or "ns::scan", means this.
bool is_named(const clang::NamedDecl& decl, llvm::StringRef name);
// The function as the user wrote it: an instantiation's template, else itself.
const clang::FunctionDecl& as_written(const clang::FunctionDecl& function);
// A constructor's initialisers, then the body. Any may be null.
llvm::SmallVector<const clang::Stmt*> code_of(const clang::FunctionDecl& function);

// Calls `visit` for the user's declarations at namespace scope.
void each_declaration(const Unit& unit, llvm::function_ref<void(const clang::Decl&)> visit);
// Calls `visit` for the statement and all below it, parents first.
void each_statement(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt&)> visit);
// The same for all of a function's code.
void each_statement(const clang::FunctionDecl& function, llvm::function_ref<void(const clang::Stmt&)> visit);
bool any_part(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt&)> test);

}  // namespace kbt
