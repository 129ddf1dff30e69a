#include "analysis/index/roles.h"

namespace kbt {

using namespace clang;

namespace {

using Kind = Role::Kind;

// The operand of a copy, or of a conversion that keeps its role. Null for any other expression.
const Expr* operand_of_identity(const Expr& expression) {
  if (const auto* parentheses = dyn_cast<ParenExpr>(&expression)) return parentheses->getSubExpr();
  if (const auto* full = dyn_cast<FullExpr>(&expression)) return full->getSubExpr();
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&expression)) return temporary->getSubExpr();
  if (const auto* cast = dyn_cast<CastExpr>(&expression)) {
    constexpr CastKind kKinds[] = {CK_NoOp, CK_LValueToRValue, CK_ConstructorConversion, CK_UserDefinedConversion};
    return llvm::is_contained(kKinds, cast->getCastKind()) ? cast->getSubExpr() : nullptr;
  }
  if (const auto* list = dyn_cast<InitListExpr>(&expression)) {
    return list->getNumInits() == 1 && list->getType()->isIntegerType() ? list->getInit(0) : nullptr;
  }
  const auto* copy = dyn_cast<CXXConstructExpr>(&expression);
  if (!copy || copy->getNumArgs() != 1) return nullptr;
  const bool is_index = as_kb(copy->getType(), "index") && copy->getConstructor()->isCopyOrMoveConstructor();
  return is_index || as_view_or_texture(copy->getType()) ? copy->getArg(0) : nullptr;
}

}  // namespace

Operands operands_of(const CallExpr& call) {
  const ArrayRef<const Expr*> all(call.getArgs(), call.getNumArgs());
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call)) return {member->getImplicitObjectArgument(), all};
  const bool has_object = isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee());
  return has_object ? Operands{all.front(), all.drop_front()} : Operands{nullptr, all};
}

const CXXMethodDecl* kb_method(const CallExpr& call, StringRef type) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
  return method && is_kb(method->getParent(), type) ? method : nullptr;
}

std::optional<Subscript> as_subscript(const Expr& expression) {
  const auto* call = dyn_cast<CallExpr>(&expression);
  const CXXMethodDecl* method = call ? kb_method(*call, "view") : nullptr;
  if (!method) return std::nullopt;
  const bool clamped = method->getIdentifier() && method->getName() == "clamped";
  if (!clamped && method->getOverloadedOperator() != OO_Subscript && method->getOverloadedOperator() != OO_Call)
    return std::nullopt;
  const Operands operands = operands_of(*call);
  return Subscript{operands.object, operands.arguments, clamped};
}

std::optional<Cut> as_cut(const Expr& expression) {
  if (const Expr* operand = operand_of_identity(expression)) return as_cut(*operand);
  const auto* call = dyn_cast<CXXMemberCallExpr>(&expression);
  const CXXMethodDecl* method = call ? kb_method(*call, "view") : nullptr;
  if (!method || !method->getIdentifier() || (method->getName() != "row" && method->getName() != "slice"))
    return std::nullopt;
  const Operands operands = operands_of(*call);
  return Cut{operands.object, operands.arguments, method->getName() == "row"};
}

std::optional<TextureCall> as_texture_call(const Stmt& statement) {
  const auto* call = dyn_cast<CallExpr>(&statement);
  const auto* method = call ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
  if (!method || method->isStatic() || method->getOverloadedOperator() == OO_Equal) return std::nullopt;
  const Operands operands = operands_of(*call);
  if (!operands.object) return std::nullopt;
  const Expr* object = operands.object->IgnoreParenBaseCasts();
  if (!as_texture(object->getType()->isPointerType() ? object->getType()->getPointeeType() : object->getType()))
    return std::nullopt;
  const StringRef name = method->getIdentifier() ? method->getName() : "";
  using Call = TextureCall::Kind;
  const Call kind = name.empty()       ? Call::read
                    : name == "set"    ? Call::write
                    : name == "sample" ? Call::sample
                                       : Call::measure;
  return TextureCall{kind, object, operands.arguments};
}

bool uses_texels(const Stmt& statement) {
  const std::optional<TextureCall> call = as_texture_call(statement);
  return call && call->kind != TextureCall::Kind::measure;
}

Role Roles::of_variable(const ValueDecl* variable) const {
  const auto found = roles_.find(variable);
  return found == roles_.end() ? Role{} : found->second;
}

Role Roles::of_cut(const Cut& cut) const {
  Role role = of(*cut.view);
  if (role.kind != Kind::view) return {};
  const Role position = of(*cut.arguments[0]);
  role.variation = (role.part.is_whole() ? Variation{} : role.variation) | variation(*cut.arguments[0]);
  role.exact &= position.exact;
  role.part.is_at_index &= cut.is_row && position.kind == Kind::coordinate && position.number == role.part.rows &&
                           rank_of(*as_kb(cut.view->getType(), "view")) + role.part.rows == rank_;
  role.part.is_sliced |= !cut.is_row;
  role.part.rows += cut.is_row ? 1 : 0;
  return role;
}

Role Roles::of(const Expr& expression) const {
  if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) {
    const Role role = of_variable(name->getDecl());
    return role.kind == Kind::element ? Role{} : role;
  }
  if (const Expr* operand = operand_of_identity(expression)) return of(*operand);
  if (const std::optional<Cut> cut = as_cut(expression)) return of_cut(*cut);
  if (const auto* cast = dyn_cast<CastExpr>(&expression); cast && cast->getCastKind() == CK_IntegralCast) {
    Role role = of(*cast->getSubExpr());
    const auto* type = cast->getType()->getAs<BuiltinType>();
    if (role.kind != Kind::coordinate || !type) return {};
    // `long` has 64 bits here, but the output may be compiled where it has not. A typedef says which was meant.
    const BuiltinType::Kind kind = type->getKind();
    const bool is_long = kind == BuiltinType::Long || kind == BuiltinType::ULong;
    if (kind == BuiltinType::LongLong || kind == BuiltinType::ULongLong ||
        (is_long && cast->getType()->getAs<TypedefType>()))
      return role;
    role.exact = false;
    return is_long || kind == BuiltinType::Int || kind == BuiltinType::UInt ? role : Role{};
  }

  const auto* call = dyn_cast<CallExpr>(&expression);
  const CXXMethodDecl* method = call ? kb_method(*call, "index") : nullptr;
  const Expr* object = method ? operands_of(*call).object : nullptr;
  if (!object || of(*object).kind != Kind::index) return {};
  if (isa<CXXConversionDecl>(method)) return {Kind::coordinate, 0};
  const std::optional<llvm::APSInt> axis =
      call->getArg(call->getNumArgs() - 1)->getIntegerConstantExpr(method->getASTContext());
  return axis && *axis >= 0 && *axis < rank_ ? Role{Kind::coordinate, static_cast<int>(axis->getSExtValue())} : Role{};
}

std::optional<int> Roles::axis_of(const Expr& expression) const {
  const Role role = of(expression);
  if (role.kind == Kind::index && rank_ == 1) return 0;
  return role.kind == Kind::coordinate ? std::optional(role.number) : std::nullopt;
}

Variation Roles::variation(const Expr& expression) const {
  const Role role = of(expression);
  if (role.kind == Kind::index) return {(1U << rank_) - 1};
  if (role.kind == Kind::coordinate) return {1U << role.number};
  if (role.kind == Kind::view || as_subscript(expression) || uses_texels(expression)) return {};  // Data may repeat.
  if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (of_variable(name->getDecl()).kind == Kind::element) return {};
    return isa<BindingDecl>(name->getDecl()) || (variable && variable->hasLocalStorage()) ? role.variation
                                                                                          : Variation{};
  }
  if (isa<CXXThisExpr, LambdaExpr>(expression)) return {0, false};

  Variation result;
  for (const Stmt* child : expression.children()) {
    if (const auto* operand = dyn_cast_or_null<Expr>(child)) result = result | variation(*operand);
  }
  const auto* binary = dyn_cast<BinaryOperator>(&expression);
  constexpr BinaryOperatorKind kMerging[] = {BO_Div, BO_Rem, BO_Shr, BO_And};
  if (binary && llvm::is_contained(kMerging, binary->getOpcode()) && result.axes != 0) return {0, result.known, true};
  return result;
}

Roles::Match Roles::match(const Subscript& subscript) const {
  const auto* view = as_view_or_texture(subscript.view->getType());
  const Role whole = of(*subscript.view);
  const int first = whole.part.rows;
  if (subscript.clamped || !view || !whole.part.is_at_index || first + rank_of(*view) != rank_) return {};
  if (of(*subscript.arguments[0]).kind == Kind::index) return {first == 0, false, true};
  if (first + static_cast<int>(subscript.arguments.size()) != rank_) return {};
  bool exact = whole.exact;
  for (int axis = first; axis < rank_; ++axis) {
    const Role role = of(*subscript.arguments[axis - first]);
    if (role.kind != Kind::coordinate || role.number != axis) return {};
    exact &= role.exact;
  }
  return {rank_ == 1, rank_ > 1, exact};
}

llvm::SmallPtrSet<const ValueDecl*, 8> changed_variables(const FunctionDecl& function) {
  llvm::SmallPtrSet<const ValueDecl*, 8> changed;
  llvm::SmallPtrSet<const Expr*, 32> reads;
  each_statement(function, [&](const Stmt& statement) {
    if (const auto* cast = dyn_cast<ImplicitCastExpr>(&statement);
        cast && (cast->getCastKind() == CK_LValueToRValue ||
                 (cast->getCastKind() == CK_NoOp && cast->getType().isConstQualified()))) {
      reads.insert(cast->getSubExpr()->IgnoreParens());
    }
    const auto* name = dyn_cast<DeclRefExpr>(&statement);
    if (name && !reads.contains(name) && !name->getDecl()->getType().getNonReferenceType().isConstQualified()) {
      changed.insert(name->getDecl());
    }
  });
  return changed;
}

}  // namespace kbt
