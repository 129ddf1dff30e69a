// A source's text, cut into declarations that can each be left out, and which of them needs which.
//
// Code that uses the CUDA toolkit has errors here, so its AST has holes. The cuts come from the tokens, which do not.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <deque>
#include <map>
#include <vector>

#include "analysis/recovery/words.h"

namespace kbt {

// The text of a declaration at namespace scope, or of an ordinary method. Clang may have made several Decls of it, as
// of `int a, b;`, or none. One with no file is an instantiation from a library.
struct Declaration {
  struct Reference {
    const clang::ValueDecl* decl;
    clang::SourceLocation where;
  };
  struct Launch {
    clang::SourceLocation where;
    const clang::Expr* call;
  };

  SourceFile* file = nullptr;
  Span span;
  std::vector<Word> words;
  std::vector<const clang::Decl*> decls;

  std::vector<const clang::FunctionDecl*> bodies;  // Instantiations too, but not their templates.
  std::vector<Reference> references;               // Its uses of functions, and of variables that outlive a call.
  std::vector<Launch> launches;
  llvm::SetVector<Declaration*> uses;
  std::set<std::string> needs;  // The keys of what it names and this source does not define.
  Demands elsewhere;            // What other sources' definitions of `needs` demand.

  bool has_errors = false;
  Obstacle not_compiled;  // The CPU's compiler cannot take it.
  Obstacle not_emulated;  // The CPU's answer might not be the GPU's.
  Obstacle needs_lanes;   // Like `not_emulated`, but only where the CPU's threads are fibers.

  bool is_marked(llvm::StringRef annotation) const;
  // Whether it may use a library's function of this name. The AST may have lost the call, so this goes by the words.
  bool may_call(llvm::StringRef name) const {
    return llvm::any_of(words, [&](const Word& word) { return word.may_be(name); });
  }
  bool is_kernel() const { return is_marked("kb::global") || is_marked("kb::kernel"); }
};

class Declarations {
 public:
  Declarations(const Unit& unit, llvm::ArrayRef<clang::Token> tokens);

  // The declaration whose text holds the place, or null.
  Declaration* at(clang::SourceLocation where) const;
  Declaration* of(const clang::Decl& decl) const;
  // The declarations of the name.
  llvm::ArrayRef<Declaration*> named(const clang::IdentifierInfo* name) const;

  const Words& words() const { return words_; }

  Declaration& add_for_library() { return all_.emplace_back(); }
  std::deque<Declaration>& all() { return all_; }

 private:
  using Index = std::map<std::pair<const SourceFile*, unsigned>, Declaration*>;  // By where each begins.

  void declare(Declaration& declaration, const clang::Decl& decl);
  void cut_methods(Declaration& owner, const clang::Decl& decl);

  const Unit& unit_;
  Words words_;
  std::deque<Declaration> all_;
  Index outer_;
  Index methods_;
  llvm::DenseMap<const clang::IdentifierInfo*, std::vector<Declaration*>> names_;
};

enum class Kernels { included, left_out };

// The roots and all that they use, nearest first.
std::vector<Declaration*> with_dependencies(llvm::ArrayRef<Declaration*> roots, Kernels kernels = Kernels::included);

}  // namespace kbt
