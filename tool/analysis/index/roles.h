// What an expression stands for, in terms of the kernel's own index and views.
#pragma once

#include <map>
#include <optional>

#include "analysis/source/unit.h"

namespace kbt {

// How a value varies from index to index. Only the race warning uses it.
struct Variation {
  unsigned axes = 0;  // The axes along which it differs at every step, one bit each.
  bool known = true;
  bool coarse = false;  // Has a part such as i / 2, which neighbours share.

  // Two coarse parts, as in v(i / width, i % width), may tell all indices apart again.
  Variation operator|(const Variation& other) const {
    return {axes | other.axes, known && other.known && !(coarse && other.coarse), coarse || other.coarse};
  }
};

// What a variable or an expression stands for.
struct Role {
  enum class Kind {
    value,       // Nothing more than `variation` is known.
    index,       // The kernel's index, or a copy.
    coordinate,  // i[number].
    view,        // Parameter `number`, a copy, or a row or a slice of it.
    element,     // A reference to that view's element at i.
  };

  Kind kind = Kind::value;
  int number = 0;
  bool exact = true;  // False for a coordinate narrowed to 32 bits, or a part of an element.
  Variation variation = {0, false};

  // What a view has been cut down to. Its `variation` is then that of the cuts' positions.
  struct Part {
    int rows = 0;  // How many axes row() has dropped.
    bool is_sliced = false;
    bool is_at_index = true;  // Each of those rows is the index's own, so one of its elements may be the one at i.

    bool is_whole() const { return rows == 0 && !is_sliced; }
  } part = {};
};

// A call of row or slice on a kb::view.
struct Cut {
  const clang::Expr* view;
  llvm::ArrayRef<const clang::Expr*> arguments;
  bool is_row;
};
// The cut that the expression is, behind any copies and parentheses.
std::optional<Cut> as_cut(const clang::Expr& expression);

// A call of operator[], operator() or clamped on a kb::view.
struct Subscript {
  const clang::Expr* view;
  llvm::ArrayRef<const clang::Expr*> arguments;
  bool clamped;
};
std::optional<Subscript> as_subscript(const clang::Expr& expression);

// A call of a method of a texture.
struct TextureCall {
  enum class Kind { measure, read, write, sample };

  Kind kind;
  const clang::Expr* texture;
  llvm::ArrayRef<const clang::Expr*> arguments;  // A write's last is the value.
};
std::optional<TextureCall> as_texture_call(const clang::Stmt& statement);
// Whether the statement reads, writes or samples a texture.
bool uses_texels(const clang::Stmt& statement);

// A call's operands, whether a method is called as a.f(b) or as an operator.
struct Operands {
  const clang::Expr* object;  // Null unless it calls a method.
  llvm::ArrayRef<const clang::Expr*> arguments;
};
Operands operands_of(const clang::CallExpr& call);

// The method of kb::`type` that is called, or null.
const clang::CXXMethodDecl* kb_method(const clang::CallExpr& call, llvm::StringRef type);

// The roles of the variables in scope at a point of the walk.
class Roles {
 public:
  explicit Roles(int rank) : rank_(rank) {}

  // A null variable is `this`.
  void bind(const clang::ValueDecl* variable, const Role& role) { roles_[variable] = role; }
  Role of_variable(const clang::ValueDecl* variable) const;

  // An index, a coordinate or a view only if the expression is exactly that. Nothing but a cut's arguments can then
  // have effects.
  Role of(const clang::Expr& expression) const;
  // The axis of the index, if the expression is exactly that coordinate.
  std::optional<int> axis_of(const clang::Expr& expression) const;
  Variation variation(const clang::Expr& expression) const;

  struct Match {
    bool at_index = false;
    bool at_coordinates = false;
    bool exact = true;
  };
  // Whether a subscript names the element at i.
  Match match(const Subscript& subscript) const;

 private:
  Role of_cut(const Cut& cut) const;

  int rank_;
  std::map<const clang::ValueDecl*, Role> roles_;
};

// The variables of a function that may change after they are initialised.
llvm::SmallPtrSet<const clang::ValueDecl*, 8> changed_variables(const clang::FunctionDecl& function);

}  // namespace kbt
