// The user's tokens after preprocessing, and what Clang resolved each name among them to. Where code names the CUDA
// toolkit the AST has holes, and these are the only record of what the code says there.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/source/unit.h"

namespace kbt {

// An identifier or a keyword.
struct Word {
  const clang::Token* token;
  const clang::NamedDecl* decl;  // What it declares or refers to. Null if it is a keyword, or the AST does not say.
  bool is_member;                // It follows `.` or `->`.
  bool is_users;                 // It resolved to one of the user's declarations, or else has the name of one.

  const clang::IdentifierInfo* name() const { return token->getIdentifierInfo(); }
  clang::SourceLocation where() const { return token->getLocation(); }
  // Whether it may be a library's declaration of this name.
  bool may_be(llvm::StringRef library_name) const { return !is_users && name()->getName() == library_name; }
};

class Words {
 public:
  Words(const Unit& unit, llvm::ArrayRef<clang::Token> tokens);

  // Each `token` below must be one of those that the constructor got. A literal or a punctuator has no Word.
  std::optional<Word> word(const clang::Token& token) const;
  // The kind of the token so many places on; `unknown` past either end.
  clang::tok::TokenKind kind_near(const clang::Token& token, int distance) const;
  // The tokens from the place up to the end of its statement, and those of that statement before it. A statement here
  // is what lies between semicolons and braces.
  llvm::ArrayRef<clang::Token> rest_of_statement(clang::SourceLocation where) const;
  llvm::ArrayRef<clang::Token> statement(clang::SourceLocation where) const;

 private:
  const Unit& unit_;
  llvm::ArrayRef<clang::Token> tokens_;
  llvm::DenseMap<clang::SourceLocation, const clang::Token*> by_place_;
  llvm::DenseMap<clang::SourceLocation, const clang::NamedDecl*> resolved_;
  llvm::DenseSet<const clang::IdentifierInfo*> declared_;  // The names that the user declares, in any scope.
};

}  // namespace kbt
