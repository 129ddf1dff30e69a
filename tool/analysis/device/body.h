// What one function's body uses, before asking who reaches it.
#pragma once

#include <vector>

#include "analysis/device/gpu_limits.h"

namespace kbt {

struct Body {
  struct Call {
    const clang::FunctionDecl* callee;
    clang::SourceLocation where;
  };

  std::vector<Call> calls;  // Also the functions whose address it takes.
  std::vector<Violation> violations;
  std::vector<const clang::Expr*> constants;  // Uses of global constants that need storage on the device.
  std::vector<const clang::Expr*> divisors;   // Integer divisors that may be zero.
  clang::SourceLocation loop;                 // The first loop that may be long.
  clang::SourceLocation local_array;          // The first local array, or pointer arithmetic that may reach one.
  clang::SourceLocation drops_const;          // The first cast that removes const.
  clang::SourceLocation const_write;          // The first expression that may let something const be written.
  std::int64_t cast_alignment = 0;            // The largest alignment that a cast of a pointer adds.
  bool is_block_level = false;                // Uses threadIdx, a barrier or their like.
};

// `skipped` are statements that do not run on the device.
Body read_body(const Unit& unit, const clang::FunctionDecl& function, llvm::ArrayRef<const clang::Stmt*> skipped);
Body read_statement(const Unit& unit, const clang::Stmt& statement);

// The alignment of what a cast points to, if that is more than its operand promises; otherwise 0.
std::int64_t added_alignment(const clang::ASTContext& ast, const clang::Stmt& statement);

// The variable that one of Body::constants names.
const clang::VarDecl& variable_of(const clang::Expr& use);

}  // namespace kbt
