#include "analysis/source/index_width.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace kbt {

using namespace clang;

namespace {

// Clang leaves a RecoveryExpr for a call that fits no overload. It holds the callee, and then the arguments.
struct FailedCalls : ConstDynamicRecursiveASTVisitor {
  bool VisitRecoveryExpr(const RecoveryExpr* call) override {
    if (!call->subExpressions().empty() && isa<UnresolvedLookupExpr>(call->subExpressions().front()))
      all.push_back(call);
    return true;
  }

  std::vector<const RecoveryExpr*> all;
};

bool is_extreme_of_library(const Unit& unit, const UnresolvedLookupExpr& callee) {
  const IdentifierInfo* name = callee.getName().getAsIdentifierInfo();
  return name && (name->isStr("min") || name->isStr("max") || name->isStr("clamp")) &&
         !callee.hasExplicitTemplateArgs() && callee.getNumDecls() > 0 &&
         callee.getNumDecls() > llvm::count_if(callee.decls(), [&](const NamedDecl* found) {
           return unit.is_users(*found->getUnderlyingDecl());
         });
}

// Whether the arguments are integers of several types, one of which an index or an extent may have given.
bool mixes_index_with_integers(const ASTContext& ast, ArrayRef<const Expr*> arguments) {
  const auto is_wide = [&](const Expr* argument) {
    const QualType type = argument->getType();
    return as_kb(type, "index") || (type->isSignedIntegerType() && ast.getTypeSize(type) == 64);
  };
  const auto is_integer = [&](const Expr* argument) {
    return !argument->isTypeDependent() && (argument->getType()->isIntegerType() || is_wide(argument));
  };
  const auto is_unlike_first = [&](const Expr* argument) {
    return !ast.hasSameUnqualifiedType(argument->getType(), arguments.front()->getType());
  };
  return llvm::all_of(arguments, is_integer) && llvm::any_of(arguments, is_wide) &&
         llvm::any_of(arguments, is_unlike_first);
}

}  // namespace

void explain_index_width(const Reading& reading) {
  if (llvm::none_of(reading.messages.held(), std::mem_fn(&ClangMessage::is_error))) return;
  const Unit& unit = reading.unit;
  FailedCalls calls;
  each_declaration(unit, [&](const Decl& decl) { calls.TraverseDecl(&decl); });
  for (ClangMessage& message : reading.messages.held()) {
    if (message.places.empty()) continue;
    for (const RecoveryExpr* call : calls.all) {
      const auto& callee = *cast<UnresolvedLookupExpr>(call->subExpressions().front());
      if (message.places.front() != callee.getBeginLoc() || !is_extreme_of_library(unit, callee) ||
          !mixes_index_with_integers(unit.ast, call->subExpressions().drop_front())) {
        continue;
      }
      message.diagnostic.message += fmt::format(
          "; an index or an extent has 64 bits, and the arguments must have one type, so write "
          "std::{}<std::int64_t>(...)",
          callee.getName().getAsString());
      message.diagnostic.notes.clear();  // They list the overloads.
      break;
    }
  }
}

}  // namespace kbt
