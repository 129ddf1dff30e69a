// The walk behind analyze_access. It goes through a kernel in the order that it runs, and enters the helpers that are
// given a view or an element. Roles says what each name stands for, and Findings records what is done with it.
#pragma once

#include <deque>

#include "analysis/index/findings.h"
#include "analysis/index/roles.h"

namespace kbt {

class Walker {
 public:
  Walker(const Unit& unit, Findings& findings, int rank) : unit_(unit), findings_(findings), roles_(rank) {}

  void kernel(const clang::FunctionDecl& function);

 private:
  // A function that the walk is inside.
  struct Frame {
    const clang::FunctionDecl* function;
    Use result;                        // What the caller does with a returned reference.
    Path exits = Path::unreachable();  // What holds at all of its return statements so far.
    Path switch_entry = {};            // What holds where the innermost switch jumps to a case.
    bool jumps = false;                // Has a label, which a goto may reach past any assignment.
  };

  // walk_statements.cpp
  void enter(const clang::FunctionDecl& function, llvm::ArrayRef<Role> arguments, const Role& self, Use result);
  void maybe(llvm::function_ref<void()> part);
  void either(llvm::function_ref<void()> first, llvm::function_ref<void()> second);
  void statement(const clang::Stmt* node);
  void unknown(const clang::Stmt* node);
  void if_statement(const clang::IfStmt& branch);
  void loop(const clang::Stmt& node);
  void first_round(const clang::ForStmt& loop);
  bool is_changed(const clang::ValueDecl& variable);
  void forget(const clang::ValueDecl& variable);
  Role initialise(clang::QualType type, const clang::Expr& value);
  void declare(const clang::VarDecl& variable);

  // walk_expressions.cpp
  std::optional<Role> as_own_element(const clang::Expr& expression);
  void visit(const clang::Expr& expression, Use use);
  void read_all(llvm::ArrayRef<const clang::Expr*> operands);
  void unknown_operands(const clang::Expr& expression);
  void operation(const clang::BinaryOperator& binary, Use use);
  void cuts_of(const clang::Expr& view);
  void follow(const Role& view, std::size_t axis, const clang::Expr& position);
  void other_element(const Subscript& subscript, Use use, clang::SourceLocation at);

  // walk_calls.cpp
  void lambda(const clang::LambdaExpr& lambda);
  bool is_active(const clang::FunctionDecl& function) const;
  bool view_method(const clang::CXXMemberCallExpr& call, const clang::CXXMethodDecl& method);
  bool texture_method(const TextureCall& call, clang::SourceLocation at);
  void call(const clang::CallExpr& call, Use use);

  // How an assignment uses its target. The assignment's value is the target itself, and the expression around it may
  // keep its address.
  static Use then(Use assignment, Use around) {
    return around == Use::escape || around == Use::escape_const ? Use::escape : assignment;
  }

  // Operands may run in any order, so none can count on what another assigns.
  template <class Parts, class Visit>
  void unordered(const Parts& parts, Visit visit_part) {
    const Path before = path_;
    Path after = path_;
    for (const auto& part : parts) {
      path_ = before;
      visit_part(part);
      after.add(path_);
    }
    path_ = after;
  }

  const Unit& unit_;
  Findings& findings_;
  Roles roles_;
  Path path_;
  std::deque<Frame> frames_;
  std::vector<const clang::Stmt*> skipped_;  // The opening calls, which do not run for each index.
  std::map<const clang::FunctionDecl*, llvm::SmallPtrSet<const clang::ValueDecl*, 8>> changed_;
  bool in_loop_ = false;
  unsigned fixed_axes_ = 0;  // The axes on which an enclosing `if (i == 0)` leaves one index.
  int calls_ = 0;
};

}  // namespace kbt
