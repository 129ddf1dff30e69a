// What a GPU cannot run: constructs, variables and callees. Each is judged alone, and body.h finds them.
#pragma once

#include <optional>
#include <string>

#include "analysis/source/unit.h"

namespace kbt {

// Code that a GPU cannot run.
struct Violation {
  Code code;
  clang::SourceLocation where;
  std::string message;
  bool even_in_libraries = false;  // It is reported in a system header's code too.
  bool is_plain_cuda = false;      // A __global__ kernel may do it.
};

// Whether a GPU lacks the expression's type.
std::optional<Violation> judge_type(const clang::Expr& expression);
// Judges the statement or the expression itself, and not its parts.
std::optional<Violation> judge_construct(const clang::Stmt& statement);
// Judges how a variable of a function is declared.
std::optional<Violation> judge_local(const clang::VarDecl& variable);
// An index kernel's use of threadIdx, __syncthreads or their like.
Violation block_level_violation(const clang::ValueDecl& decl, clang::SourceLocation at);
// Judges a use of a variable that outlives the call. It must be a constant with a known value.
std::optional<Violation> judge_static(const clang::VarDecl& variable, clang::SourceLocation at);

struct Verdict {
  enum class Kind {
    provided,     // Both back ends have the callee.
    device_only,  // Both have it, but nvcc lets only device code call it.
    follow,       // The callee's body decides.
    refused,
  };

  Kind kind;
  Code code = Code::host_only_function;
  std::string message = {};
  bool is_plain_cuda = false;  // A __global__ kernel may call it all the same.
};

Verdict judge_callee(const Unit& unit, const clang::FunctionDecl& callee);
// The message for a library function that the user called, and that leads to a host function.
std::string needs_host_function(const clang::FunctionDecl& called, const clang::FunctionDecl& needed);

// Whether the compiler, a system header or one of ours declares the function, and the user does not define it.
bool is_library_function(const Unit& unit, const clang::FunctionDecl& function);
// Whether this is the C library's printf.
bool is_printf(const Unit& unit, const clang::FunctionDecl& function);

}  // namespace kbt
