// One reading of one source: the AST, and the way from its places to the model's.
#pragma once

#include <optional>
#include <string>

#include "analysis/source/clang.h"
#include "model/diagnostic.h"
#include "model/library.h"
#include "parse/overlay.h"
#include "parse/shared_part.h"

namespace clang {
class Sema;
}  // namespace clang

namespace kbt {

// Which back end's compiler a reading imitates. `both` is for a source that gives the two back ends the same code.
enum class Side { both, cpu, gpu };

// A stretch of one of the user's files, where an edit can be recorded. The functions named anchor_* record edits.
struct Anchor {
  SourceFile* file;
  Span span;

  void add(Edit::Kind kind) const { file->add(span, std::move(kind)); }
  void add_before(Edit::Kind kind) const { file->add(point(span.begin), std::move(kind)); }
  void add_after(Edit::Kind kind) const { file->add(point(span.end), std::move(kind)); }
};

struct Unit {
  clang::ASTContext& ast;
  clang::Sema& sema;
  const Overlay& overlay;
  const SharedPart& shared;
  Source& source;
  Diagnostics& diagnostics;
  std::string include_directory;
  const Links& links;
  Side side = Side::both;
  llvm::DenseMap<const clang::FileEntry*, int> user_files = decltype(user_files)();

  const clang::SourceManager& sources() const { return ast.getSourceManager(); }

  // A copy of the unit for a trial, whose errors the caller looks at before they count.
  Unit reporting_to(Diagnostics& other) const;

  Location locate(clang::SourceLocation at) const;
  Diagnostic& error(Code code, clang::SourceLocation at, std::string message) const;

  // The user's file that the place is written in, or null.
  SourceFile* file_at(clang::SourceLocation at) const;
  bool is_users(const clang::Decl& decl) const;
  // Whether the declaration is in one of kernelbind's headers.
  bool is_ours(const clang::Decl& decl) const;
  // Whether the place is in the precompiled <kernelbind/kernel.h>, or in what that includes.
  bool is_in_first_header(clang::SourceLocation at) const;
  bool is_before(clang::SourceLocation a, clang::SourceLocation b) const;
  // The declarations that are written in the context, in their order. Those of the first header are left out, because
  // loading them is slow.
  std::vector<const clang::Decl*> members(const clang::DeclContext& context) const;

  // Where the range is written. Empty if that is only part of a macro's body.
  std::optional<Anchor> anchor(clang::SourceRange range) const;
  // Like `anchor`, but a range that starts or ends inside a macro takes in that macro's whole use.
  std::optional<Anchor> expansion(clang::SourceRange range) const;
  // The token where it is written, which may be in a macro's body.
  std::optional<Anchor> spelling(clang::SourceLocation token) const;
  // The source text, on one line and without comments.
  std::string text(clang::SourceRange range) const;
  std::string doc(const clang::Decl& decl) const;
};

Location locate(const clang::SourceManager& sources, const Overlay& overlay, clang::SourceLocation at);

// Our headers turn KB_KERNEL, __device__ and their like into annotations such as "kb::device" for the parse.
bool has_annotation(const clang::Decl& decl, llvm::StringRef text);
// Whether the function has the annotation, or the template that it specialises has.
bool is_marked(const clang::FunctionDecl& function, llvm::StringRef text);
// Whether the declaration is kb::`name`.
bool is_kb(const clang::NamedDecl* decl, llvm::StringRef name);
// The specialisation of kb::`name` that the type is, or refers to; or null.
const clang::ClassTemplateSpecializationDecl* as_kb(clang::QualType type, llvm::StringRef name);
// Like as_kb, for kb::texture or kb::writeonly_texture.
const clang::ClassTemplateSpecializationDecl* as_texture(clang::QualType type);
// Like as_kb, for kb::view or either kind of texture.
const clang::ClassTemplateSpecializationDecl* as_view_or_texture(clang::QualType type);
// Whether the type is one of the texture and surface references that CUDA has dropped.
bool is_texture_reference(clang::QualType type);
// Whether the type is written with this typedef of a system header, at any depth.
bool has_typedef(clang::QualType type, llvm::StringRef name);
// The N of a kb::index, a kb::shape, a kb::view or a texture.
int rank_of(const clang::ClassTemplateSpecializationDecl& specialization);
// Whether a name on the command line, such as "scan" or "ns::scan", means this declaration.
bool is_named(const clang::NamedDecl& decl, llvm::StringRef name);
// The function as the user wrote it: an instantiation's template, else itself.
const clang::FunctionDecl& as_written(const clang::FunctionDecl& function);
// A constructor's initialisers, then the body. Any may be null.
llvm::SmallVector<const clang::Stmt*> code_of(const clang::FunctionDecl& function);

// Calls `visit` for the user's declarations at namespace scope.
void each_declaration(const Unit& unit, llvm::function_ref<void(const clang::Decl&)> visit);
// Calls `visit` for the statement and all below it, parents first.
void each_statement(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt&)> visit);
// Calls `visit` for each statement of the function's body, and of a constructor's initialisers.
void each_statement(const clang::FunctionDecl& function, llvm::function_ref<void(const clang::Stmt&)> visit);
// Whether the statement, or any below it, passes the test.
bool any_part(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt&)> test);

}  // namespace kbt
