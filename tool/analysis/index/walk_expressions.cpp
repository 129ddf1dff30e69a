// Uses of a view: what each expression does with the elements that it names.
#include "analysis/index/walker.h"

namespace kbt {

using namespace clang;

namespace {

bool is_this(const Expr& expression) { return isa<CXXThisExpr>(expression.IgnoreParenImpCasts()); }

// The object that a member or array element is part of; `whole` is cleared if it is a proper part.
const Expr* enclosing(const Expr& expression, bool& whole) {
  if (const auto* parentheses = dyn_cast<ParenExpr>(&expression)) return parentheses->getSubExpr();
  if (const auto* full = dyn_cast<FullExpr>(&expression)) return full->getSubExpr();
  if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
    return unary->getOpcode() == UO_Deref && is_this(*unary->getSubExpr()) ? unary->getSubExpr() : nullptr;
  }
  if (const auto* cast = dyn_cast<CastExpr>(&expression); cast && (cast->isGLValue() || is_this(*cast))) {
    if (cast->getCastKind() == CK_NoOp) return cast->getSubExpr();
    if (cast->getCastKind() != CK_DerivedToBase && cast->getCastKind() != CK_UncheckedDerivedToBase) return nullptr;
    whole = false;
    return cast->getSubExpr();
  }
  const auto* member = dyn_cast<MemberExpr>(&expression);
  if (!member || !isa<FieldDecl>(member->getMemberDecl()) || (member->isArrow() && !is_this(*member->getBase())))
    return nullptr;
  whole = false;
  return member->getBase();
}

const Expr* array_of(const ArraySubscriptExpr& subscript) {
  const auto* decay = dyn_cast<ImplicitCastExpr>(subscript.getBase());
  return decay && decay->getCastKind() == CK_ArrayToPointerDecay ? decay->getSubExpr() : nullptr;
}

}  // namespace

// The role of an expression that only names v[i], or a field of it.
std::optional<Role> Walker::as_own_element(const Expr& expression) {
  bool whole = true;
  const Expr* object = &expression;
  while (const Expr* outer = enclosing(*object, whole)) object = outer;
  Role role;
  if (const auto* name = dyn_cast<DeclRefExpr>(object)) role = roles_.of_variable(name->getDecl());
  if (isa<CXXThisExpr>(object)) role = roles_.of_variable(nullptr);
  if (const std::optional<Subscript> subscript = as_subscript(*object)) {
    const Role view = roles_.of(*subscript->view);
    const Roles::Match match = roles_.match(*subscript);
    if (view.kind != Role::Kind::view || !(match.at_index || match.at_coordinates)) return std::nullopt;
    findings_.name_own_element(view.number, match, path_, object->getBeginLoc());
    role = {Role::Kind::element, view.number};
  }
  if (role.kind != Role::Kind::element) return std::nullopt;
  role.exact &= whole;
  return role;
}

void Walker::visit(const Expr& expression, Use use) {
  const SourceLocation at = expression.getBeginLoc();
  // A bare `this` is a pointer, which could lead anywhere.
  if (const std::optional<Role> element = as_own_element(expression)) {
    if (expression.isPRValue()) use = Use::escape;
    return findings_.use_own_element(element->number, use == Use::assign && !element->exact ? Use::assign_part : use,
                                     path_, at);
  }
  bool whole = true;
  if (const Expr* outer = enclosing(expression, whole))
    return visit(*outer, !whole && use == Use::assign ? Use::assign_part : use);
  if (const std::optional<Subscript> subscript = as_subscript(expression)) return other_element(*subscript, use, at);

  if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) {
    const Role role = roles_.of_variable(name->getDecl());
    if (role.kind == Role::Kind::index || role.kind == Role::Kind::coordinate) findings_.use_position();
    if (role.kind == Role::Kind::view && use != Use::none) findings_.escape(role.number, expression.getType(), at);
  } else if (const auto* cast = dyn_cast<CastExpr>(&expression)) {
    const CastKind kind = cast->getCastKind();
    visit(*cast->getSubExpr(), kind == CK_LValueToRValue ? Use::read : kind == CK_ToVoid ? Use::none : Use::escape);
  } else if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
    operation(*binary, use);
  } else if (const auto* unary = dyn_cast<UnaryOperator>(&expression); unary && unary->isIncrementDecrementOp()) {
    visit(*unary->getSubExpr(), unary->isPrefix() ? then(Use::modify, use) : Use::modify);
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(&expression)) {
    visit(*choice->getCond(), Use::read);
    either([&] { visit(*choice->getTrueExpr(), use); }, [&] { visit(*choice->getFalseExpr(), use); });
  } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression); subscript && array_of(*subscript)) {
    visit(*subscript->getIdx(), Use::read);
    visit(*array_of(*subscript), use == Use::assign ? Use::assign_part : use);
  } else if (const auto* call = dyn_cast<CallExpr>(&expression)) {
    this->call(*call, use);
  } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&expression);
             construction && construction->getConstructor()->isTrivial() && construction->getNumArgs() == 1) {
    visit(*construction->getArg(0), Use::read);
  } else if (const auto* lambda = dyn_cast<LambdaExpr>(&expression)) {
    this->lambda(*lambda);
  } else if (isa<AbstractConditionalOperator, StmtExpr, GenericSelectionExpr, ChooseExpr>(expression)) {
    for (const Stmt* child : expression.children()) maybe([&] { unknown(child); });
  } else if (const auto* copies = dyn_cast<ArrayInitLoopExpr>(&expression)) {
    visit(*copies->getCommonExpr()->getSourceExpr(), Use::read);
  } else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(expression)) {
    unknown_operands(expression);
  }
}

void Walker::read_all(ArrayRef<const Expr*> operands) {
  unordered(operands, [&](const Expr* operand) { visit(*operand, Use::read); });
}

void Walker::unknown_operands(const Expr& expression) {
  unordered(llvm::to_vector(expression.children()), [&](const Stmt* child) { unknown(child); });
}

void Walker::operation(const BinaryOperator& binary, Use use) {
  const Expr& left = *binary.getLHS();
  const Expr& right = *binary.getRHS();
  if (binary.isAssignmentOp()) {
    visit(right, Use::read);
    visit(left, then(binary.isCompoundAssignmentOp() ? Use::modify : Use::assign, use));
  } else if (binary.isLogicalOp()) {
    visit(left, Use::read);
    maybe([&] { visit(right, Use::read); });
  } else if (binary.isCommaOp()) {
    visit(left, Use::none);
    visit(right, use);
  } else {
    unordered(std::array{&left, &right}, [&](const Expr* operand) { visit(*operand, Use::escape); });
  }
}

// Walks the arguments of the calls that cut one of the kernel's views down to this expression.
void Walker::cuts_of(const Expr& view) {
  const std::optional<Cut> cut = as_cut(view);
  if (!cut) return;
  cuts_of(*cut->view);
  const Role part = roles_.of(view);
  part.part.is_at_index ? findings_.take_own_row(part.number) : read_all(cut->arguments);
  if (cut->is_row) follow(roles_.of(*cut->view), 0, *cut->arguments[0]);
}

// Notes a subscript along one axis, if it is one of the index's coordinates.
void Walker::follow(const Role& view, std::size_t axis, const Expr& position) {
  const std::optional<int> own = roles_.axis_of(position);
  if (own && !view.part.is_sliced)
    path_.followed.set(view.number * std::size_t{9} + 3 * (view.part.rows + axis) + *own);
}

void Walker::other_element(const Subscript& subscript, Use use, SourceLocation at) {
  Variation variation{fixed_axes_};
  for (const Expr* argument : subscript.arguments) variation = variation | roles_.variation(*argument);
  read_all(subscript.arguments);
  const Role view = roles_.of(*subscript.view);
  if (view.kind != Role::Kind::view) return visit(*subscript.view, Use::escape);
  cuts_of(*subscript.view);
  findings_.use_other_element(view.number, use, view.part.is_whole() ? variation : variation | view.variation, at);
  for (std::size_t axis = 0; axis < subscript.arguments.size() && !subscript.clamped; ++axis)
    follow(view, axis, *subscript.arguments[axis]);
}

}  // namespace kbt
