#include "analysis/index/access.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/Support/SaveAndRestore.h>

#include <deque>

#include "analysis/index/findings.h"
#include "analysis/index/prologue.h"
#include "analysis/index/roles.h"

namespace kbt {

using namespace clang;

namespace {

using Kind = Role::Kind;

// Helpers are walked again at each call, which could otherwise take exponential time.
constexpr int kMostCalls = 20000;

// Walks a kernel in the order that it runs, entering the helpers that are given a view or an element.
class Walker {
 public:
  Walker(const Unit& unit, Findings& findings, int rank) : unit_(unit), findings_(findings), roles_(rank) {}

  void kernel(const FunctionDecl& function) {
    skipped_ = opening_calls(function);
    std::vector<Role> arguments{{Kind::index}};
    for (const ParmVarDecl* parameter : function.parameters().drop_front()) {
      const int position = static_cast<int>(arguments.size()) - 1;
      arguments.push_back(as_view_or_texture(parameter->getType()) ? Role{Kind::view, position}
                                                                   : Role{Kind::value, 0, true, {}});
    }
    enter(function, arguments, {}, Use::read);
    findings_.finish(path_, function.getBody()->getEndLoc());
  }

 private:
  struct Frame {
    const FunctionDecl* function;
    Use result;  // What the caller does with a returned reference.
    Path exits = Path::unreachable();
    Path switch_entry = {};
    bool jumps = false;  // Has a label, which a goto may reach past any assignment.
  };

  // Control flow

  void enter(const FunctionDecl& function, ArrayRef<Role> arguments, const Role& self, Use result) {
    const Roles outer = roles_;
    frames_.push_back({&function, result});
    // A lambda's `this` is that of the function around it.
    if (!isLambdaCallOperator(&function)) roles_.bind(nullptr, self);
    for (unsigned k = 0; k < function.getNumParams(); ++k) {
      roles_.bind(function.getParamDecl(k), k < arguments.size() ? arguments[k] : Role{});
      if (is_changed(*function.getParamDecl(k))) forget(*function.getParamDecl(k));
    }
    const Path entry = path_;
    statement(function.getBody());
    path_.join(frames_.back().exits);
    if (frames_.back().jumps) path_ = entry;
    frames_.pop_back();
    roles_ = outer;
  }

  // Runs `part` as code that may not run: what it assigns does not count afterwards.
  void maybe(llvm::function_ref<void()> part) {
    const Path before = path_;
    part();
    path_ = before;
  }

  void either(llvm::function_ref<void()> first, llvm::function_ref<void()> second) {
    Path other = path_;
    first();
    std::swap(path_, other);
    second();
    path_.join(other);
  }

  void statement(const Stmt* node) {
    if (!node || llvm::is_contained(skipped_, node)) return;
    if (const auto* expression = dyn_cast<Expr>(node)) return visit(*expression, Use::none);
    if (const auto* declarations = dyn_cast<DeclStmt>(node)) {
      for (const Decl* decl : declarations->decls()) {
        if (const auto* variable = dyn_cast<VarDecl>(decl)) declare(*variable);
      }
    } else if (const auto* exit = dyn_cast<ReturnStmt>(node)) {
      if (const Expr* value = exit->getRetValue())
        visit(*value, value->isGLValue() ? frames_.back().result : Use::read);
      frames_.back().exits.join(path_);
      path_ = Path::unreachable();
    } else if (const auto* branch = dyn_cast<IfStmt>(node)) {
      if_statement(*branch);
    } else if (const auto* choice = dyn_cast<SwitchStmt>(node)) {
      const Stmt* opening[] = {choice->getInit(), choice->getConditionVariableDeclStmt(), choice->getCond()};
      for (const Stmt* part : opening) statement(part);
      const Path outer = std::exchange(frames_.back().switch_entry, path_);
      maybe([&] { statement(choice->getBody()); });
      frames_.back().switch_entry = outer;
    } else if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(node)) {
      loop(*node);
    } else if (isa<CompoundStmt, AttributedStmt, SwitchCase, LabelStmt>(node)) {
      if (isa<SwitchCase>(node)) path_.join(frames_.back().switch_entry);
      if (isa<LabelStmt>(node)) {
        frames_.back().jumps = true;
        path_ = {};
      }
      for (const Stmt* child : node->children()) statement(child);
    } else {
      for (const Stmt* child : node->children()) maybe([&] { unknown(child); });
    }
  }

  void unknown(const Stmt* node) {
    if (const auto* expression = dyn_cast_or_null<Expr>(node)) return visit(*expression, Use::escape);
    statement(node);
  }

  void if_statement(const IfStmt& branch) {
    statement(branch.getInit());
    if (branch.isConstexpr()) return statement(branch.getNondiscardedCase(unit_.ast).value_or(nullptr));
    statement(branch.getConditionVariableDeclStmt());
    statement(branch.getCond());
    // `if (i == 0)` leaves one index, which races with no other.
    const auto* test = branch.getCond() ? dyn_cast<BinaryOperator>(branch.getCond()->IgnoreParenImpCasts()) : nullptr;
    const unsigned fixed = test && test->getOpcode() == BO_EQ ? roles_.variation(*test).axes : 0;
    either(
        [&] {
          const llvm::SaveAndRestore narrowed(fixed_axes_, fixed_axes_ | fixed);
          statement(branch.getThen());
        },
        [&] { statement(branch.getElse()); });
  }

  // Each part starts from the state before the loop: `continue` may skip the rest of the body.
  void loop(const Stmt& node) {
    const llvm::SaveAndRestore inside(in_loop_, true);
    const auto* counted = dyn_cast<ForStmt>(&node);
    const auto* start = counted ? dyn_cast_or_null<DeclStmt>(counted->getInit()) : nullptr;
    for (const Stmt* part : node.children()) {
      if (part && part == start) {
        statement(start);
        // A counter that starts alike for all indices takes the same values in each.
        const auto* counter = dyn_cast<VarDecl>(*start->decl_begin());
        const Variation first =
            counter && counter->getInit() ? roles_.variation(*counter->getInit()) : Variation{0, false};
        if (counter && counter->getType()->isIntegerType() && is_changed(*counter)) {
          roles_.bind(
              counter,
              {Kind::value, 0, true, {first.axes, first.known && counter->getInit()->isEvaluatable(unit_.ast)}});
        }
      } else {
        maybe([&] { statement(part); });
      }
    }
  }

  // Variables

  bool is_changed(const VarDecl& variable) {
    const FunctionDecl* function = frames_.back().function;
    auto found = changed_.find(function);
    if (found == changed_.end()) found = changed_.emplace(function, changed_variables(*function)).first;
    return found->second.contains(&variable);
  }

  // Views keep their role: assigning to one is an escape. An index cannot be assigned.
  void forget(const VarDecl& variable) {
    const Kind kind = roles_.of_variable(&variable).kind;
    if (kind == Kind::coordinate) findings_.use_position();
    if (kind == Kind::coordinate || kind == Kind::value) roles_.bind(&variable, {});
  }

  // The role that a variable of `type` takes from its initialiser. Whatever that does not account for is visited.
  Role initialise(QualType type, const Expr& value) {
    const Role role = roles_.of(value);
    if (role.kind != Kind::value) return role;
    if (type->isReferenceType()) {
      if (const std::optional<Role> element = as_own_element(value)) return *element;
    }
    const Variation variation = roles_.variation(value);
    const bool is_constant = type.getNonReferenceType().isConstQualified();
    visit(value, !type->isReferenceType() ? Use::read : is_constant ? Use::escape_const : Use::escape);
    return {Kind::value, 0, true, variation};
  }

  void declare(const VarDecl& variable) {
    if (!variable.getInit()) return roles_.bind(&variable, {});
    // Structured bindings name parts in ways that we do not follow.
    if (isa<DecompositionDecl>(variable) || !variable.hasLocalStorage()) return visit(*variable.getInit(), Use::escape);
    roles_.bind(&variable, initialise(variable.getType(), *variable.getInit()));
    if (is_changed(variable)) forget(variable);
  }

  // Expressions

  // The object that a member or array element is part of; `whole` is cleared if it is a proper part.
  static const Expr* enclosing(const Expr& expression, bool& whole) {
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

  static bool is_this(const Expr& expression) { return isa<CXXThisExpr>(expression.IgnoreParenImpCasts()); }

  // If the expression only names v[i] or a field of it.
  std::optional<Role> as_own_element(const Expr& expression) {
    bool whole = true;
    const Expr* object = &expression;
    while (const Expr* outer = enclosing(*object, whole)) object = outer;
    Role role;
    if (const auto* name = dyn_cast<DeclRefExpr>(object)) role = roles_.of_variable(name->getDecl());
    if (isa<CXXThisExpr>(object)) role = roles_.of_variable(nullptr);
    if (const std::optional<Subscript> subscript = as_subscript(*object)) {
      const Role view = roles_.of(*subscript->view);
      const Roles::Match match = roles_.match(*subscript);
      if (view.kind != Kind::view || !(match.at_index || match.at_coordinates)) return std::nullopt;
      findings_.name_own_element(view.number, match, path_, object->getBeginLoc());
      role = {Kind::element, view.number};
    }
    if (role.kind != Kind::element) return std::nullopt;
    role.exact &= whole;
    return role;
  }

  void visit(const Expr& expression, Use use) {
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
      if (role.kind == Kind::index || role.kind == Kind::coordinate) findings_.use_position();
      if (role.kind == Kind::view && use != Use::none) findings_.escape(role.number, expression.getType(), at);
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

  static const Expr* array_of(const ArraySubscriptExpr& subscript) {
    const auto* decay = dyn_cast<ImplicitCastExpr>(subscript.getBase());
    return decay && decay->getCastKind() == CK_ArrayToPointerDecay ? decay->getSubExpr() : nullptr;
  }

  // An assignment gives its target back, and the expression around it may do more with that.
  static Use then(Use first, Use second) {
    return second == Use::escape || second == Use::escape_const ? Use::escape : first;
  }

  // Operands may run in any order, so none can count on what another assigns.
  template <class Parts, class Visit>
  void unordered(const Parts& parts, Visit visit_part) {
    const Path before = path_;
    Path after = path_;
    for (const auto& part : parts) {
      path_ = before;
      visit_part(part);
      after.add(path_);
    }
    path_ = after;
  }

  void read_all(ArrayRef<const Expr*> operands) {
    unordered(operands, [&](const Expr* operand) { visit(*operand, Use::read); });
  }

  void unknown_operands(const Expr& expression) {
    unordered(llvm::to_vector(expression.children()), [&](const Stmt* child) { unknown(child); });
  }

  void operation(const BinaryOperator& binary, Use use) {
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

  void other_element(const Subscript& subscript, Use use, SourceLocation at) {
    Variation variation{fixed_axes_};
    for (const Expr* argument : subscript.arguments) variation = variation | roles_.variation(*argument);
    read_all(subscript.arguments);
    const Role view = roles_.of(*subscript.view);
    if (view.kind != Kind::view) return visit(*subscript.view, Use::escape);
    findings_.use_other_element(view.number, use, variation, at);
  }

  // The body is walked where the lambda is made, which is no later than any call of it.
  void lambda(const LambdaExpr& lambda) {
    for (const auto& [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
      if (!value) continue;
      if (lambda.isInitCapture(&capture) || capture.capturesThis()) {
        visit(*value, Use::escape);
      } else if (capture.capturesVariable() && roles_.of_variable(capture.getCapturedVar()).kind == Kind::element) {
        // In the body the name may be a copy, and an assignment to that would count as one to the element.
        findings_.use_own_element(roles_.of_variable(capture.getCapturedVar()).number, Use::modify, path_,
                                  lambda.getBeginLoc());
      }
    }
    const FunctionTemplateDecl* generic = lambda.getDependentCallOperator();
    if (!generic) return maybe([&] { enter(*lambda.getCallOperator(), {}, {}, Use::escape); });
    for (const FunctionDecl* instance : generic->specializations()) {
      if (instance->hasBody() && !is_active(*instance)) maybe([&] { enter(*instance, {}, {}, Use::escape); });
    }
  }

  bool is_active(const FunctionDecl& function) const {
    return llvm::any_of(frames_, [&](const Frame& frame) { return frame.function == &function; });
  }

  // The methods of kb::view that are not subscripts. Returns false unless the view is one of the kernel's.
  bool view_method(const CXXMemberCallExpr& call, const CXXMethodDecl& method) {
    const Role view = roles_.of(*call.getImplicitObjectArgument());
    if (view.kind != Kind::view || !method.getIdentifier()) return false;
    if (method.getName() == "data")
      findings_.use_data(view.number, call.getImplicitObjectArgument()->getType(), call.getExprLoc());
    for (const Expr* argument : call.arguments()) visit(*argument, Use::read);
    return true;
  }

  bool texture_method(const TextureCall& call, SourceLocation at) {
    const Role texture = roles_.of(*call.texture);
    if (texture.kind != Kind::view) return false;
    const bool writes = call.kind == TextureCall::Kind::write;
    if (!writes && call.kind != TextureCall::Kind::read) {
      read_all(call.arguments);
      if (call.kind == TextureCall::Kind::sample) findings_.sample(texture.number, at);
      return true;
    }
    if (writes) visit(*call.arguments.back(), Use::read);
    const bool may_repeat = in_loop_ || llvm::any_of(frames_, [](const Frame& frame) { return frame.jumps; });
    findings_.order_texel_access(texture.number, writes, may_repeat, at);
    const Subscript subscript{call.texture, call.arguments.drop_back(writes ? 1 : 0), false};
    if (const Roles::Match match = roles_.match(subscript); match.at_index || match.at_coordinates) {
      findings_.name_own_element(texture.number, match, path_, at);
      findings_.use_own_element(texture.number, writes ? Use::assign : Use::read, path_, at);
    } else {
      other_element(subscript, writes ? Use::assign : Use::read, at);
    }
    return true;
  }

  void call(const CallExpr& call, Use use) {
    if (const auto of_texture = as_texture_call(call); of_texture && texture_method(*of_texture, call.getExprLoc()))
      return;
    const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
    const CXXMethodDecl* of_view = kb_method(call, "view");
    if (member && of_view && view_method(*member, *of_view)) return;

    const FunctionDecl* callee = call.getDirectCallee();
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const auto [object, arguments] = operands_of(call);

    if (object && method && method->isTrivial() && method->getOverloadedOperator() == OO_Equal) {
      visit(*arguments[0], Use::read);
      return visit(*object, as_view_or_texture(object->getType()) ? Use::escape : then(Use::assign, use));
    }
    const FunctionDecl* definition = callee ? callee->getDefinition() : nullptr;
    if (!definition || !definition->getBody() || definition->isVariadic() || is_active(*definition) || of_view ||
        (method && method->isVirtual()) || arguments.size() != definition->getNumParams() || ++calls_ > kMostCalls) {
      return unknown_operands(call);
    }

    // Position 0 is the object.
    std::vector<Role> roles(arguments.size() + 1);
    unordered(llvm::to_vector(llvm::seq<std::size_t>(roles.size())), [&](std::size_t k) {
      if (k > 0) {
        roles[k] = initialise(definition->getParamDecl(k - 1)->getType(), *arguments[k - 1]);
      } else if (!object) {
        visit(*call.getCallee(), Use::read);
      } else if (const std::optional<Role> element = as_own_element(*object)) {
        roles[0] = *element;
      } else {
        const bool changes = method->getOverloadedOperator() != OO_None &&
                             CXXOperatorCallExpr::isAssignmentOp(method->getOverloadedOperator());
        visit(*object, method->isConst() ? Use::escape_const : changes ? Use::modify : Use::escape);
      }
    });
    const auto has = [&](Kind kind) {
      return llvm::any_of(roles, [&](const Role& role) { return role.kind == kind; });
    };
    if (has(Kind::view) || has(Kind::element)) {
      enter(*definition, ArrayRef(roles).drop_front(), roles[0], use);
    } else if (has(Kind::index) || has(Kind::coordinate)) {
      findings_.use_position();
      // Its captured views may be subscripted by this index.
      if (isLambdaCallOperator(definition))
        maybe([&] { enter(*definition, ArrayRef(roles).drop_front(), {}, Use::escape); });
    }
  }

  const Unit& unit_;
  Findings& findings_;
  bool in_loop_ = false;
  Roles roles_;
  Path path_;
  std::deque<Frame> frames_;
  std::vector<const Stmt*> skipped_;
  std::map<const FunctionDecl*, llvm::SmallPtrSet<const ValueDecl*, 8>> changed_;
  unsigned fixed_axes_ = 0;
  int calls_ = 0;
};

}  // namespace

void analyze_access(const Unit& unit, const FunctionDecl& function, bool uses_data, Kernel& kernel) {
  Findings findings(unit, kernel, uses_data);
  Walker(unit, findings, kernel.rank).kernel(function);
}

}  // namespace kbt
