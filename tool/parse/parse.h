// Runs Clang on one source, as plain C++.
#pragma once

#include <clang/Basic/FileEntry.h>
#include <clang/Basic/SourceLocation.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <string>
#include <vector>

#include "parse/invocation.h"
#include "parse/overlay.h"
#include "parse/shared_part.h"

namespace clang {
class ASTContext;
class DiagnosticConsumer;
class Expr;
class FunctionTemplateDecl;
class Preprocessor;
class QualType;
class Sema;
}  // namespace clang

namespace kbt {

// An #include of one of the user's own files.
struct Inclusion {
  clang::SourceLocation hash;
  clang::FileEntryRef file;
  std::string spelling;
  bool beside_includer;  // Not found through -I.
  bool entered;          // False if its guard kept it out.
};

// An #include whose header was not found.
struct MissingHeader {
  clang::SourceLocation hash;
  clang::CharSourceRange written;  // The name, with its quotes or brackets.
  std::string name;
  bool is_angled;
};

struct Parsed {
  clang::ASTContext& ast;
  clang::Preprocessor& preprocessor;
  clang::Sema& sema;
  std::vector<Inclusion> inclusions;
  std::vector<clang::SourceLocation> toolkit_includes;  // Of the toolkit's headers, which were not read.
  // For each time that one of the user's files was entered, the text that its conditional directives skipped.
  std::map<clang::FileID, std::vector<clang::SourceRange>> skipped;
  std::vector<clang::Token> tokens;  // The user's, with macros expanded, if they were asked for.
  std::vector<MissingHeader> missing_headers = {};
  SharedPart shared = {};
};

struct ParseRequest {
  std::string source;
  std::vector<std::string> header_flags;  // The flags that change what <kernelbind/kernel.h> declares.
  std::vector<std::string> source_flags;  // The other flags, which need no precompiled header of their own.
  std::vector<std::string> directives;    // Read after <kernelbind/kernel.h>, and before the invocation's prelude.
  bool wants_tokens = false;
  bool only_preprocesses = false;  // The AST then has none of the source, and a missing header is no error.
  bool is_c = false;               // It is read as C, and without <kernelbind/kernel.h>.
  std::vector<std::string> earlier_sources = {};  // Included just before the source.
};

// Instantiates a class template that the source only names. False if the type has no definition.
bool complete_type(clang::Sema& sema, clang::QualType type, clang::SourceLocation where);

// The expression `T()`, or null if that would not compile. Reports nothing.
const clang::Expr* value_initialise(clang::Sema& sema, clang::QualType type, clang::SourceLocation where);

// For each of the template's parameters, whether a call's arguments determine it.
std::vector<bool> deducible_parameters(clang::Sema& sema, const clang::FunctionTemplateDecl& generic);

// Calls `use` unless an error ended the parse.
void parse(const Invocation& invocation, const ParseRequest& request, Overlay& overlay,
           clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(const Parsed&)> use);

}  // namespace kbt
