// Where a statement copies values to, for analyses that follow some values without regard to order.
#pragma once

#include "analysis/source/unit.h"

namespace kbt {

// `to` is a holder: a variable, a field of any object, or a function for its result. Either may be null.
using Flow = llvm::function_ref<void(const clang::Expr* from, const clang::Decl* to)>;

// Calls `flow` for each copy that the statement itself makes, and not for its parts. It is a part of `function`.
void each_flow(const clang::FunctionDecl& function, const clang::Stmt& statement, Flow flow);
// Calls `flow` for each member that a constructor initialises.
void each_member_flow(const clang::FunctionDecl& function, Flow flow);

// The canonical declaration of the holder that the statement names, or null.
const clang::Decl* named_holder(const clang::Stmt& statement);
// What a pointer or a reference of this type can change, or null.
clang::QualType written_through(clang::QualType type);

}  // namespace kbt
