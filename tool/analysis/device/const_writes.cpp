#include "analysis/device/const_writes.h"

#include <clang/AST/ParentMap.h>

namespace kbt {

using namespace clang;

namespace {

// Whether an object of this type holds the address of something const, as a kb::view<const T> does.
bool holds_const_address(QualType type) {
  const clang::Type& element = *type->getBaseElementTypeUnsafe();
  if (const QualType target = element.getPointeeType(); !target.isNull()) return target.isConstQualified();
  const CXXRecordDecl* record = element.getAsCXXRecordDecl();
  if (!record || !record->hasDefinition()) return false;
  if (const auto* view = as_kb(QualType(&element, 0), "view"))
    return view->getTemplateArgs()[0].getAsType().isConstQualified();
  return llvm::any_of(record->fields(), [](const FieldDecl* field) { return holds_const_address(field->getType()); }) ||
         llvm::any_of(record->bases(),
                      [](const CXXBaseSpecifier& base) { return holds_const_address(base.getType()); });
}

// Whether the expression reads the address of something const as another type. std::bit_cast, a union, and
// memcpy(&to, &from, size) can.
bool retypes_const_address(const Expr& expression) {
  if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return field && field->getParent()->isUnion() &&
           holds_const_address(field->getASTContext().getCanonicalTagType(field->getParent()));
  }
  const auto* cast = dyn_cast<CastExpr>(&expression);
  if (!cast) return false;
  const QualType from = cast->getSubExpr()->getType();
  if (isa<BuiltinBitCastExpr>(cast)) return holds_const_address(from);
  const bool retypes = cast->getCastKind() == CK_BitCast || cast->getCastKind() == CK_LValueBitCast ||
                       (isa<ExplicitCastExpr>(cast) && cast->getCastKind() == CK_NoOp);
  if (!retypes || from->isDependentType()) return false;
  const QualType object = cast->isGLValue() ? from : from->getPointeeType();
  const QualType result = cast->isGLValue() ? cast->getType() : cast->getType()->getPointeeType();
  return !object.isNull() && !result.isNull() && holds_const_address(object) &&
         object->getCanonicalTypeUnqualified() != result->getCanonicalTypeUnqualified();
}

// Follows an object, or its address, outwards through the expressions and the local variables of one function.
class WriteSearch {
 public:
  explicit WriteSearch(Stmt* body) : body_(body), parents_(body) {}

  // False only if the object is certainly just read.
  bool may_write(const Expr& object) {
    const Stmt* parent = parents_.getParent(&object);
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(parent)) {
      return llvm::any_of(declarations->decls(), [&](const Decl* decl) {
        const auto* variable = dyn_cast<VarDecl>(decl);
        return variable && variable->getInit() == &object && may_write_through(*variable);
      });
    }
    const auto* outer = dyn_cast_or_null<Expr>(parent);
    if (!outer) return true;
    if (const auto* cast = dyn_cast<CastExpr>(outer)) {
      const QualType target = cast->isGLValue() ? cast->getType() : cast->getType()->getPointeeType();
      if (cast->getCastKind() == CK_LValueToRValue || cast->getType()->isBooleanType()) return false;
      return (target.isNull() || !target.isConstQualified()) && may_write(*cast);
    }
    if (const auto* binary = dyn_cast<BinaryOperator>(outer))
      return !binary->isComparisonOp() && (binary->isAssignmentOp() || may_write(*binary));
    if (const auto* unary = dyn_cast<UnaryOperator>(outer)) return unary->isIncrementDecrementOp() || may_write(*unary);
    return !isa<ParenExpr, FullExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(outer) || may_write(*outer);
  }

 private:
  // The variable is a reference to the object, or holds its address.
  bool may_write_through(const VarDecl& variable) {
    if (isa<DecompositionDecl>(variable)) return true;
    if (!followed_.insert(&variable).second) return false;
    return any_part(body_, [&](const Stmt& part) {
      const auto* name = dyn_cast<DeclRefExpr>(&part);
      if (!name || name->getDecl() != &variable) return false;
      if (variable.getType()->isReferenceType()) return may_write(*name);
      const auto* load = dyn_cast_or_null<CastExpr>(parents_.getParent(name));
      return !load || load->getCastKind() != CK_LValueToRValue || may_write(*load);
    });
  }

  const Stmt* body_;
  ParentMap parents_;
  llvm::SmallPtrSet<const VarDecl*, 4> followed_;
};

}  // namespace

bool drops_const(const Expr& expression) {
  const auto* cast = dyn_cast<ExplicitCastExpr>(&expression);
  if (!cast) return false;
  const QualType to = cast->getTypeAsWritten();
  const QualType from = cast->getSubExpr()->getType();
  if (to->isReferenceType()) return from.isConstQualified() && !to->getPointeeType().isConstQualified();
  return from->isPointerType() && from->getPointeeType().isConstQualified() &&
         !(to->isPointerType() ? to->getPointeeType().isConstQualified() : to->isBooleanType());
}

bool may_write_past_const(const FunctionDecl* function, const Expr& expression) {
  if (retypes_const_address(expression)) return true;
  if (!drops_const(expression)) return false;
  return !function || !function->getBody() || WriteSearch(function->getBody()).may_write(expression);
}

}  // namespace kbt
