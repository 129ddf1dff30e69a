// What a GPU cannot run: constructs, variables and callees. Each is judged alone, and body.h finds them.
#pragma once

#include <optional>
#include <string>

#include "analysis/source/unit.h"

namespace kbt {

struct Violation {
  Code code;
  clang::SourceLocation where;
  std::string message;
  bool even_in_libraries = false;
  bool is_plain_cuda = false;  // A __global__ kernel may do it.
};

// For a GPU's lack of the expression's type.
std::optional<Violation> judge_type(const clang::Expr& expression);
// For the statement or the expression itself, and not its parts.
std::optional<Violation> judge_construct(const clang::Stmt& statement);
// For how a variable of a function is declared.
std::optional<Violation> judge_local(const clang::VarDecl& variable);
// For a use of threadIdx, __syncthreads or their like.
Violation block_level_violation(const clang::ValueDecl& decl, clang::SourceLocation at);
// For a use of a variable that outlives the call, unless it is a constant with a known value.
std::optional<Violation> judge_static(const clang::VarDecl& variable, clang::SourceLocation at);

struct Verdict {
  enum class Kind {
    provided,     // Both back ends have it.
    device_only,  // The same, but nvcc lets only device code call it.
    follow,       // It depends on its body.
    refused,
  };

  Kind kind;
  Code code = Code::host_only_function;
  std::string message = {};
  bool is_plain_cuda = false;  // A __global__ kernel may call it all the same.
};

Verdict judge_callee(const Unit& unit, const clang::FunctionDecl& callee);

}  // namespace kbt
