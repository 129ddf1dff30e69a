// Control flow: which elements every path to a statement has named and assigned.
#include <clang/AST/ASTLambda.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/index/walker.h"

namespace kbt {

using namespace clang;

namespace {

bool holds_label(const Stmt* statement) {
  return any_part(statement, [](const Stmt& part) { return isa<LabelStmt>(part); });
}

// Whether the statement holds a case of a switch that is around it.
bool holds_outer_case(const Stmt* statement) {
  if (!statement || isa<SwitchStmt, Expr>(statement)) return false;
  return isa<SwitchCase>(statement) || llvm::any_of(statement->children(), holds_outer_case);
}

}  // namespace

void Walker::enter(const FunctionDecl& function, ArrayRef<Role> arguments, const Role& self, Use result) {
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
void Walker::maybe(llvm::function_ref<void()> part) {
  const Path before = path_;
  part();
  path_ = before;
}

// Runs two parts of which exactly one runs: only what both assign counts afterwards.
void Walker::either(llvm::function_ref<void()> first, llvm::function_ref<void()> second) {
  Path other = path_;
  first();
  std::swap(path_, other);
  second();
  path_.join(other);
}

void Walker::statement(const Stmt* node) {
  if (!node || llvm::is_contained(skipped_, node)) return;
  if (const auto* expression = dyn_cast<Expr>(node)) return visit(*expression, Use::none);
  // A jump into a loop or a switch skips what came before. From there it may reach any part of it, and what follows.
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchStmt>(node)) {
    if (holds_outer_case(node)) path_.join(frames_.back().switch_entry);
    if (holds_label(node)) path_ = {};
  }
  if (const auto* declarations = dyn_cast<DeclStmt>(node)) {
    for (const Decl* decl : declarations->decls()) {
      if (const auto* variable = dyn_cast<VarDecl>(decl)) declare(*variable);
    }
  } else if (const auto* exit = dyn_cast<ReturnStmt>(node)) {
    if (const Expr* value = exit->getRetValue()) visit(*value, value->isGLValue() ? frames_.back().result : Use::read);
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

// Visits an operand of a construct that we do not know, which may do anything with it.
void Walker::unknown(const Stmt* node) {
  if (const auto* expression = dyn_cast_or_null<Expr>(node)) return visit(*expression, Use::escape);
  statement(node);
}

void Walker::if_statement(const IfStmt& branch) {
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
void Walker::loop(const Stmt& node) {
  const llvm::SaveAndRestore inside(in_loop_, true);
  const auto* counted = dyn_cast<ForStmt>(&node);
  const auto* ranged = dyn_cast<CXXForRangeStmt>(&node);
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
            {Role::Kind::value, 0, true, {first.axes, first.known && counter->getInit()->isEvaluatable(unit_.ast)}});
      }
    } else if (ranged && part == ranged->getRangeStmt()) {
      statement(part);
    } else if (counted && part == counted->getBody()) {
      first_round(*counted);
    } else {
      maybe([&] { statement(part); });
    }
  }
}

// Walks a loop's body. Its subscripts count for every path if the loop surely has a first round, as in
// `for (int c = 0; c < 3; ++c)`. With `c < m.extent(1)` those of m count, which the runtime excuses if that is 0.
void Walker::first_round(const ForStmt& loop) {
  Path before = path_;
  statement(loop.getBody());
  std::swap(before, path_);
  const auto followed = before.followed;

  const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit());
  const auto* counter = start && start->isSingleDecl() ? dyn_cast<VarDecl>(start->getSingleDecl()) : nullptr;
  const auto* test = loop.getCond() ? dyn_cast<BinaryOperator>(loop.getCond()->IgnoreParenImpCasts()) : nullptr;
  const auto* tested =
      test && test->getOpcode() == BO_LT ? dyn_cast<DeclRefExpr>(test->getLHS()->IgnoreParenImpCasts()) : nullptr;
  const auto constant = [&](const Expr* value) {
    return value ? value->getIntegerConstantExpr(unit_.ast) : std::nullopt;
  };
  const auto jumps = [](const Stmt& part) { return isa<BreakStmt, ContinueStmt, GotoStmt, LabelStmt>(part); };
  if (!counter || !tested || tested->getDecl() != counter || any_part(loop.getBody(), jumps)) return;
  if (const auto first = constant(counter->getInit()); !first || !first->isZero()) return;

  if (const auto end = constant(test->getRHS())) {
    if (end->isStrictlyPositive()) path_.followed |= followed;
    return;
  }
  const auto* call = dyn_cast<CXXMemberCallExpr>(test->getRHS()->IgnoreParenImpCasts());
  const CXXMethodDecl* method = call ? kb_method(*call, "view") : nullptr;
  if (!method || !method->getIdentifier() || method->getName() != "extent") return;
  const Role view = roles_.of(*call->getImplicitObjectArgument());
  const auto axis = constant(call->getArg(0));
  for (std::size_t k = 0; k < 9 && view.kind == Role::Kind::view && view.part.is_whole() && axis; ++k) {
    const std::size_t bit = view.number * std::size_t{9} + k;
    if (followed[bit] && *axis != static_cast<std::int64_t>(k / 3)) path_.followed.set(bit);
  }
}

bool Walker::is_changed(const ValueDecl& variable) {
  const FunctionDecl* function = frames_.back().function;
  auto found = changed_.find(function);
  if (found == changed_.end()) found = changed_.emplace(function, changed_variables(*function)).first;
  return found->second.contains(&variable);
}

// Drops the role of a variable that may change. Views keep their role: assigning to one is an escape. An index cannot
// be assigned.
void Walker::forget(const ValueDecl& variable) {
  const Role::Kind kind = roles_.of_variable(&variable).kind;
  if (kind == Role::Kind::coordinate) findings_.use_position();
  if (kind == Role::Kind::coordinate || kind == Role::Kind::value) roles_.bind(&variable, {});
}

// The role that a variable of `type` takes from its initialiser. Whatever that does not account for is visited.
Role Walker::initialise(QualType type, const Expr& value) {
  const Role role = roles_.of(value);
  if (role.kind == Role::Kind::view) cuts_of(value);
  if (role.kind != Role::Kind::value) return role;
  if (type->isReferenceType()) {
    if (const std::optional<Role> element = as_own_element(value)) return *element;
  }
  const Variation variation = roles_.variation(value);
  const bool is_constant = type.getNonReferenceType().isConstQualified();
  visit(value, !type->isReferenceType() ? Use::read : is_constant ? Use::escape_const : Use::escape);
  return {Role::Kind::value, 0, true, variation};
}

void Walker::declare(const VarDecl& variable) {
  if (!variable.getInit()) return roles_.bind(&variable, {});
  const auto* bindings = dyn_cast<DecompositionDecl>(&variable);
  if (bindings && variable.hasLocalStorage() && roles_.of(*variable.getInit()).kind == Role::Kind::index) {
    int axis = 0;
    for (const BindingDecl* binding : bindings->flat_bindings()) {
      roles_.bind(binding, {Role::Kind::coordinate, axis++});
      if (is_changed(*binding)) forget(*binding);
    }
    return;
  }
  // Other structured bindings name parts in ways that we do not follow.
  if (bindings || !variable.hasLocalStorage()) return visit(*variable.getInit(), Use::escape);
  roles_.bind(&variable, initialise(variable.getType(), *variable.getInit()));
  if (is_changed(variable)) forget(variable);
}

}  // namespace kbt
