#include "analysis/source/flows.h"

namespace kbt {

using namespace clang;

namespace {

// Pairs them from the back, because an operator's first argument may be its object, and an aggregate's bases come
// first.
template <class Holders>
void pair_up(ArrayRef<const Expr*> values, const Holders& holders, Flow flow) {
  for (const auto& [value, holder] : llvm::zip(llvm::reverse(values), llvm::reverse(holders))) flow(value, holder);
}

void pass(const FunctionDecl* callee, ArrayRef<const Expr*> arguments, Flow flow) {
  if (callee && callee->getDefinition()) pair_up(arguments, callee->getDefinition()->parameters(), flow);
}

void fill(const Expr& aggregate, ArrayRef<const Expr*> values, Flow flow) {
  if (const RecordDecl* record = aggregate.getType()->getAsRecordDecl())
    pair_up(values, llvm::to_vector(record->fields()), flow);
}

void initialise(const Decl* decl, Flow flow) {
  if (const auto* variable = dyn_cast<VarDecl>(decl)) flow(variable->getInit(), variable);
  if (const auto* parts = dyn_cast<DecompositionDecl>(decl)) {
    for (const BindingDecl* binding : parts->bindings()) flow(parts->getInit(), binding);
  }
}

}  // namespace

void each_flow(const FunctionDecl& function, const Stmt& statement, Flow flow) {
  if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl* decl : declarations->decls()) initialise(decl, flow);
  } else if (const auto* lambda = dyn_cast<LambdaExpr>(&statement)) {
    for (const LambdaCapture& capture : lambda->captures()) {
      if (lambda->isInitCapture(&capture)) initialise(capture.getCapturedVar(), flow);
    }
  } else if (const auto* assignment = dyn_cast<BinaryOperator>(&statement);
             assignment && assignment->isAssignmentOp()) {
    each_statement(assignment->getLHS(), [&](const Stmt& part) { flow(assignment->getRHS(), named_holder(part)); });
  } else if (const auto* result = dyn_cast<ReturnStmt>(&statement)) {
    flow(result->getRetValue(), &function);
  } else if (const auto* braces = dyn_cast<InitListExpr>(&statement)) {
    fill(*braces, braces->inits(), flow);
  } else if (const auto* parentheses = dyn_cast<CXXParenListInitExpr>(&statement)) {
    fill(*parentheses, parentheses->getInitExprs(), flow);
  } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) {
    pass(construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()}, flow);
  } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
    pass(call->getDirectCallee(), {call->getArgs(), call->getNumArgs()}, flow);
  }
}

void each_member_flow(const FunctionDecl& function, Flow flow) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* each : constructor->inits()) flow(each->getInit(), each->getAnyMember());
  }
}

const Decl* named_holder(const Stmt& statement) {
  if (const auto* name = dyn_cast<DeclRefExpr>(&statement)) return name->getDecl()->getCanonicalDecl();
  const auto* member = dyn_cast<MemberExpr>(&statement);
  return member ? member->getMemberDecl()->getCanonicalDecl() : nullptr;
}

QualType written_through(QualType type) {
  const QualType target = type->getPointeeType();
  return target.isNull() || target.isConstQualified() ? QualType() : target;
}

}  // namespace kbt
