#include "analysis/device/body.h"

#include "analysis/amp/amp.h"
#include "analysis/device/const_writes.h"
#include "analysis/link/keys.h"

namespace kbt {

using namespace clang;

namespace {

constexpr std::int64_t kShortLoop = 16;

bool contains_array(QualType type) {
  if (type->isArrayType()) return true;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || is_kb(record, "view") || is_kb(record, "index") ||
      is_kb(record, "shape")) {
    return false;
  }
  return llvm::any_of(record->fields(), [](const FieldDecl* field) { return contains_array(field->getType()); }) ||
         llvm::any_of(record->bases(), [](const CXXBaseSpecifier& base) { return contains_array(base.getType()); });
}

class BodyReader {
 public:
  BodyReader(const Unit& unit, ArrayRef<const Stmt*> skipped) : unit_(unit), skipped_(skipped) {}

  Body take() { return std::move(body_); }

  void function(const FunctionDecl& function) {
    function_ = &function;
    for (const ParmVarDecl* parameter : function.parameters()) object(parameter->getType(), parameter->getLocation());
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer* initializer : constructor->inits()) visit(initializer->getInit());
    }
    if (const auto* destructor = dyn_cast<CXXDestructorDecl>(&function)) {
      for (const FieldDecl* field : destructor->getParent()->fields()) object(field->getType(), field->getLocation());
      for (const CXXBaseSpecifier& base : destructor->getParent()->bases()) object(base.getType(), base.getBeginLoc());
    }
    visit(function.getBody());
  }

  void visit(const Stmt* statement) {
    if (!statement || llvm::is_contained(skipped_, statement) || !is_evaluated(*statement)) return;
    if (const auto* broken = dyn_cast<Expr>(statement); broken && broken->containsErrors()) {
      for (const Stmt* child : statement->children()) visit(child);
      return;
    }
    if (const auto* expression = dyn_cast<Expr>(statement)) {
      this->expression(*expression);
    } else {
      control(*statement);
    }

    if (const auto* branch = dyn_cast<IfStmt>(statement); branch && branch->isConstexpr()) {
      visit(branch->getInit());
      visit(branch->getNondiscardedCase(unit_.ast).value_or(nullptr));
    } else if (const ConditionalOperator* choice = as_choice_by_side(*statement)) {
      visit(choice->getTrueExpr());
    } else if (is_worked_out_at_build_time(*statement)) {
      return;
    } else if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
      for (const Expr* capture : lambda->capture_inits()) visit(capture);
      if (!lambda->isGenericLambda()) body_.calls.push_back({lambda->getCallOperator(), lambda->getBeginLoc()});
    } else {
      for (const Stmt* child : statement->children()) visit(child);
    }
  }

 private:
  static bool is_worked_out_at_build_time(const Stmt& statement) {
    const auto* declarations = dyn_cast<DeclStmt>(&statement);
    return declarations && llvm::all_of(declarations->decls(), [](const Decl* decl) {
             const auto* variable = dyn_cast<VarDecl>(decl);
             return variable && variable->isConstexpr() && variable->getType()->isArithmeticType();
           });
  }

  static bool is_evaluated(const Stmt& statement) {
    const auto* constant = dyn_cast<ConstantExpr>(&statement);
    return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement) &&
           !(constant && constant->isImmediateInvocation());
  }

  // A library's default argument is blamed on the call.
  void visit_as_if_at(const Expr& expression, SourceLocation at) {
    const std::size_t calls = body_.calls.size();
    const std::size_t violations = body_.violations.size();
    visit(&expression);
    if (unit_.file_at(unit_.sources().getFileLoc(expression.getExprLoc()))) return;
    for (Body::Call& call : llvm::drop_begin(body_.calls, calls)) call.where = at;
    for (Violation& violation : llvm::drop_begin(body_.violations, violations)) violation.where = at;
  }

  // Records the violation, if there is one. Returns whether the code is fine.
  bool check(const std::optional<Violation>& violation) {
    if (violation) body_.violations.push_back(*violation);
    return !violation;
  }

  static void first(SourceLocation& kept, SourceLocation found) {
    if (kept.isInvalid()) kept = found;
  }

  std::optional<std::int64_t> constant_value(const Expr* expression) const {
    Expr::EvalResult result;
    if (!expression || expression->isValueDependent() || !expression->EvaluateAsInt(result, unit_.ast))
      return std::nullopt;
    return result.Val.getInt().tryExtValue();
  }

  // Whether the loop seems short enough to unroll. This only tunes speed: `for (int k = -2; k <= 2; ++k)` unrolls into
  // straight code.
  bool is_short(const Stmt& loop) const {
    if (const auto* range = dyn_cast<CXXForRangeStmt>(&loop)) {
      const ConstantArrayType* array = unit_.ast.getAsConstantArrayType(range->getRangeInit()->getType());
      return array && array->getSExtSize() <= kShortLoop;
    }
    if (const auto* once = dyn_cast<DoStmt>(&loop)) return constant_value(once->getCond()) == 0;
    const auto* counted = dyn_cast<ForStmt>(&loop);
    const auto* start = counted ? dyn_cast_or_null<DeclStmt>(counted->getInit()) : nullptr;
    const auto* counter = start ? dyn_cast<VarDecl>(*start->decl_begin()) : nullptr;
    const auto* test = counted ? dyn_cast_or_null<BinaryOperator>(counted->getCond()) : nullptr;
    if (!counter || !test || !test->isComparisonOp()) return false;
    const std::optional<std::int64_t> from = constant_value(counter->getInit());
    const std::optional<std::int64_t> to = constant_value(test->getRHS());
    return from && to && std::abs(static_cast<double>(*to) - static_cast<double>(*from)) <= kShortLoop;
  }

  void control(const Stmt& statement) {
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, GotoStmt>(statement) && !is_short(statement))
      first(body_.loop, statement.getBeginLoc());
    check(judge_construct(statement));
    const auto* declarations = dyn_cast<DeclStmt>(&statement);
    if (!declarations) return;
    for (const Decl* decl : declarations->decls()) {
      if (decl->isInvalidDecl()) continue;
      if (const auto* variable = dyn_cast<VarDecl>(decl)) local(*variable);
      if (const auto* bindings = dyn_cast<DecompositionDecl>(decl)) {
        for (const BindingDecl* binding : bindings->flat_bindings()) {
          if (const VarDecl* holder = binding->getHoldingVar()) visit(holder->getInit());
        }
      }
    }
  }

  void local(const VarDecl& variable) {
    if (!check(judge_local(variable))) return;
    if (!variable.hasLocalStorage()) {
      check_constant(variable, variable.getLocation());
    } else if (!variable.isConstexpr()) {
      object(variable.getType(), variable.getLocation());
    }
  }

  void object(QualType type, SourceLocation at) {
    if (type->isReferenceType()) return;
    if (contains_array(type)) first(body_.local_array, at);
    const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && !record->hasTrivialDestructor() && record->getDestructor()) {
      body_.calls.push_back({record->getDestructor(), at});
    }
  }

  // Returns whether the variable's value is known at build time. That of __constant__ data may come from the host.
  bool check_constant(const VarDecl& variable, SourceLocation at) {
    const bool is_set_by_host = has_annotation(variable, "kb::constant") &&
                                (!variable.getAnyInitializer() || !variable.getType().isConstant(unit_.ast));
    return !is_set_by_host && !is_texture_reference(variable.getType()) && check(judge_static(variable, at));
  }

  void reference(const Expr& use, const ValueDecl& decl, NonOdrUseReason reason) {
    const SourceLocation at = use.getExprLoc();
    if (decl.isInvalidDecl() || has_annotation(decl, "kb::swizzle")) return;
    if (has_annotation(decl, "kb::block_level")) {
      body_.is_block_level = true;
      body_.violations.push_back(block_level_violation(decl, at));
    } else if (const auto* function = dyn_cast<FunctionDecl>(&decl)) {
      body_.calls.push_back({function, at});
    } else if (const auto* variable = dyn_cast<VarDecl>(&decl); variable && !variable->isLocalVarDeclOrParm()) {
      if (is_undefined_symbol(unit_, *variable) && reason == NOUR_None) note_undefined(unit_, *variable, true);
      // A constant pointer or reference stands for what it names.
      const QualType type = variable->getType();
      if ((type->isPointerType() || type->isReferenceType()) && variable->isUsableInConstantExpressions(unit_.ast)) {
        if (tables_.insert(variable).second)
          type->isPointerType() ? pointers_in(variable->getAnyInitializer()) : visit(variable->getAnyInitializer());
        if (type->isReferenceType()) return body_.constants.push_back(&use);
      }
      // Clang also calls `table[k]` a mere constant, though a GPU has to index it.
      if (reason != NOUR_None && (variable->getType()->isScalarType() || reason == NOUR_Unevaluated)) return;
      if (!check_constant(*variable, at)) return;
      body_.constants.push_back(&use);
      // A table may point to functions and to other tables.
      const bool is_data = variable->getType()->getBaseElementTypeUnsafe()->isArithmeticType();
      if (!is_data && unit_.is_users(*variable) && tables_.insert(variable).second)
        pointers_in(variable->getAnyInitializer());
    }
  }

  void pointers_in(const Expr* initializer) {
    each_statement(initializer, [&](const Stmt& part) {
      const auto* cast = dyn_cast<ImplicitCastExpr>(&part);
      const auto* unary = dyn_cast<UnaryOperator>(&part);
      if (const auto* call = dyn_cast<CallExpr>(&part)) callees_.insert(call->getCallee());
      if (cast && !callees_.contains(cast) &&
          (cast->getCastKind() == CK_FunctionToPointerDecay || cast->getCastKind() == CK_ArrayToPointerDecay)) {
        visit(cast->getSubExpr());
      }
      if (unary && unary->getOpcode() == UO_AddrOf) visit(unary->getSubExpr());
    });
  }

  void operation(const BinaryOperator& binary) {
    const BinaryOperatorKind kind = binary.isCompoundAssignmentOp()
                                        ? BinaryOperator::getOpForCompoundAssignment(binary.getOpcode())
                                        : binary.getOpcode();
    if ((kind == BO_Div || kind == BO_Rem) && binary.getLHS()->getType()->isIntegralOrEnumerationType() &&
        binary.getRHS()->getType()->isIntegralOrEnumerationType() && constant_value(binary.getRHS()).value_or(0) == 0) {
      body_.divisors.push_back(binary.getRHS());
    }
    if ((kind == BO_Add || kind == BO_Sub) && binary.getType()->isPointerType())
      first(body_.local_array, binary.getExprLoc());
  }

  void expression(const Expr& expression) {
    const SourceLocation at = expression.getExprLoc();
    const QualType type = expression.getType();
    check(judge_type(expression));
    check(judge_construct(expression));
    if (drops_const(expression)) first(body_.drops_const, at);
    // A library can be trusted with const, unless it is asked to copy a pointer's bits.
    if (body_.const_write.isInvalid() &&
        (isa<BuiltinBitCastExpr>(expression) || unit_.file_at(unit_.sources().getExpansionLoc(at))) &&
        may_write_past_const(function_, expression)) {
      body_.const_write = at;
    }
    body_.cast_alignment = std::max(body_.cast_alignment, added_alignment(unit_.ast, expression));
    if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) {
      reference(expression, *name->getDecl(), name->isNonOdrUse());
    } else if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
      reference(expression, *member->getMemberDecl(), member->isNonOdrUse());
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&expression)) {
      body_.calls.push_back({construction->getConstructor(), at});
    } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&expression)) {
      body_.calls.push_back({inherited->getConstructor(), at});
    } else if (isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, CompoundLiteralExpr>(expression)) {
      object(type, at);
    } else if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
      operation(*binary);
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
      if (unary->isIncrementDecrementOp() && type->isPointerType()) first(body_.local_array, at);
    } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
      if (!subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()) first(body_.local_array, at);
    } else if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(&expression)) {
      visit_as_if_at(*argument->getExpr(), at);
    } else if (const auto* initial = dyn_cast<CXXDefaultInitExpr>(&expression)) {
      visit(initial->getExpr());
    } else if (const auto* list = dyn_cast<InitListExpr>(&expression)) {
      visit(list->getArrayFiller());
    } else if (const auto* copies = dyn_cast<ArrayInitLoopExpr>(&expression)) {
      visit(copies->getCommonExpr()->getSourceExpr());
    }
  }

  const Unit& unit_;
  const FunctionDecl* function_ = nullptr;  // Null while a lone statement is read.
  ArrayRef<const Stmt*> skipped_;
  Body body_;
  llvm::SmallPtrSet<const VarDecl*, 4> tables_;
  llvm::SmallPtrSet<const Expr*, 4> callees_;
};

}  // namespace

Body read_body(const Unit& unit, const FunctionDecl& function, ArrayRef<const Stmt*> skipped) {
  BodyReader reader(unit, skipped);
  reader.function(function);
  return reader.take();
}

Body read_statement(const Unit& unit, const Stmt& statement) {
  BodyReader reader(unit, {});
  reader.visit(&statement);
  return reader.take();
}

std::int64_t added_alignment(const ASTContext& ast, const Stmt& statement) {
  const auto* cast = dyn_cast<ExplicitCastExpr>(&statement);
  if (!cast || cast->isInstantiationDependent()) return 0;
  const auto alignment = [&](QualType type) -> std::int64_t {
    const bool is_known = !type.isNull() && type->isObjectType() && !type->isIncompleteType() &&
                          !(type->getAsTagDecl() && type->getAsTagDecl()->isInvalidDecl());
    return is_known ? ast.getTypeAlignInChars(type).getQuantity() : 1;
  };
  const QualType from = cast->getSubExpr()->getType();
  const std::int64_t wanted = alignment(cast->getTypeAsWritten()->getPointeeType());
  return wanted > alignment(cast->isGLValue() ? from : from->getPointeeType()) ? wanted : 0;
}

const VarDecl& variable_of(const Expr& use) {
  const auto* member = dyn_cast<MemberExpr>(&use);
  return *cast<VarDecl>(member ? member->getMemberDecl() : cast<DeclRefExpr>(use).getDecl());
}

}  // namespace kbt
