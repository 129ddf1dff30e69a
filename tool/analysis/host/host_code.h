// The host code below an export, as far as the AST shows its calls.
#pragma once

#include <vector>

#include "analysis/program.h"

namespace kbt {

// Whether the source calls kb::parallel_for anywhere, even in a function that no export reaches.
bool calls_parallel_for(const Unit& unit);

class HostCode {
 public:
  // Reports what host code cannot do, and hands the bodies of kb::parallel_for to the index kernels' checks.
  HostCode(Program& program, const clang::FunctionDecl& root);

  // The root, and the user's functions that it calls at any depth.
  const std::vector<const clang::FunctionDecl*>& functions() const { return functions_; }
  // Visits parents first, and does not go inside the bodies of kb::parallel_for.
  void each_statement(const clang::FunctionDecl& function, llvm::function_ref<void(const clang::Stmt&)> visit) const;

 private:
  void visit(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt&)> use) const;
  void find_parallel_bodies(const clang::FunctionDecl& function);
  void prepare_lambda(const clang::LambdaExpr& lambda) const;
  void check(const clang::Stmt& statement);
  void follow(const clang::FunctionDecl* callee, clang::SourceLocation at);

  Program& program_;
  const Unit& unit_;
  std::vector<const clang::FunctionDecl*> functions_;
  llvm::SmallPtrSet<const clang::CXXRecordDecl*, 4> parallel_bodies_;
  llvm::SmallPtrSet<const clang::Stmt*, 8> addresses_;  // The operands of &, which are not accessed.
};

}  // namespace kbt
