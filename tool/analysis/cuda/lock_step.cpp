#include "analysis/cuda/lock_step.h"

#include <llvm/ADT/FoldingSet.h>

namespace kbt {

using namespace clang;

namespace {

const VarDecl* named_variable(const Expr& expression) {
  const auto* name = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool is_volatile_memory(const Stmt& statement) {
  const auto* expression = dyn_cast<Expr>(&statement);
  if (!expression || !expression->isGLValue() || !expression->getType().isVolatileQualified()) return false;
  const VarDecl* variable = named_variable(*expression);
  return !variable || !variable->hasLocalStorage() || variable->getType()->isReferenceType();
}

bool is_atomic(const Unit& unit, const Stmt& statement) {
  const auto* call = dyn_cast<CallExpr>(&statement);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && unit.is_ours(*callee) && callee->getIdentifier() && callee->getName().starts_with("atomic");
}

// Whether the statement is a loop that only repeats an atomic operation until another thread changes the value. A loop
// that retries a compare-and-swap assigns something, and does not count.
bool is_spin(const Unit& unit, const Stmt& statement) {
  const ASTContext& ast = unit.ast;
  const auto* repeat = dyn_cast<DoStmt>(&statement);
  if (repeat && repeat->getCond()->isIntegerConstantExpr(ast) && repeat->getCond()->EvaluateKnownConstInt(ast) == 0)
    return false;
  const auto assigns = [](const Stmt& part) {
    const auto* binary = dyn_cast<BinaryOperator>(&part);
    const auto* unary = dyn_cast<UnaryOperator>(&part);
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&part);
    return (binary && binary->isAssignmentOp()) || (overloaded && overloaded->isAssignmentOp()) ||
           (unary && unary->isIncrementDecrementOp());
  };
  const auto calls_atomic = [&](const Stmt& part) { return is_atomic(unit, part); };
  const auto polls = [&](const Stmt& part) {
    if (!calls_atomic(part)) return false;
    const auto& call = cast<CallExpr>(part);
    const auto* operand = call.getNumArgs() == 2 ? dyn_cast<IntegerLiteral>(call.getArg(1)->IgnoreImpCasts()) : nullptr;
    return operand && operand->getValue() == 0 && call.getDirectCallee()->getName() != "atomicExch";
  };
  return isa<WhileStmt, DoStmt, ForStmt>(statement) &&
         (any_part(&statement, polls) || (any_part(&statement, calls_atomic) && !any_part(&statement, assigns)));
}

// The target and the value of an assignment, or two nulls for any other statement.
std::pair<const Expr*, const Expr*> sides_of_assignment(const Stmt& statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement); binary && binary->isAssignmentOp())
    return {binary->getLHS(), binary->getRHS()};
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
  if (call && call->isAssignmentOp() && call->getNumArgs() == 2) return {call->getArg(0), call->getArg(1)};
  return {};
}

// Follows the accesses to shared memory in the order of the text. Between two waits, a thread that writes its own
// element and then reads a neighbour's expects the neighbour to have kept pace.
class UnguardedReadFinder {
 public:
  UnguardedReadFinder(const Unit& unit, const FunctionDecl& function) : unit_(unit), function_(function) {}

  SourceLocation run() {
    walk(function_.getBody());
    return found_;
  }

 private:
  struct Access {
    const VarDecl* array;
    llvm::FoldingSetNodeID subscripts;
    llvm::SmallPtrSet<const VarDecl*, 4> by_thread;  // The variables in the subscripts that differ by thread.
  };

  bool waits(const FunctionDecl* callee) {
    if (!callee || has_annotation(*callee, "kb::waits")) return callee != nullptr;
    if (!unit_.is_users(as_written(*callee))) return false;
    if (const auto known = waits_.find(callee); known != waits_.end()) return known->second;
    waits_[callee] = false;
    const bool result = any_part(callee->getBody(), [&](const Stmt& part) {
      return isa<CallExpr>(part) && waits(cast<CallExpr>(part).getDirectCallee());
    });
    return waits_[callee] = result;
  }

  bool is_helpers_parameter(const VarDecl& variable) const {
    return isa<ParmVarDecl>(variable) && !is_marked(function_, "kb::global");
  }

  bool derives_from(const VarDecl& variable, llvm::function_ref<bool(const ValueDecl&)> is_source,
                    int depth = 0) const {
    if (is_source(variable)) return true;
    return depth < 8 && variable.isLocalVarDecl() &&
           any_part(
               variable.getInit(),
               [&](const Stmt& part) {
                 const auto* name = dyn_cast<DeclRefExpr>(&part);
                 const auto* member = dyn_cast<MemberExpr>(&part);
                 const auto* other = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
                 if (member || (name && !other)) return is_source(member ? *member->getMemberDecl() : *name->getDecl());
                 return other && derives_from(*other, is_source, depth + 1);
               });
  }

  std::optional<Access> access(const Expr& expression) const {
    Access result{nullptr, {}, {}};
    const Expr* base = expression.IgnoreParenImpCasts();
    for (; const auto* subscript = dyn_cast<ArraySubscriptExpr>(base);
         base = subscript->getBase()->IgnoreParenImpCasts()) {
      subscript->getIdx()->IgnoreParenImpCasts()->Profile(result.subscripts, unit_.ast, /*Canonical=*/true);
      each_statement(subscript->getIdx(), [&](const Stmt& part) {
        const VarDecl* variable = isa<DeclRefExpr>(part) ? named_variable(cast<Expr>(part)) : nullptr;
        const auto is_position = [&](const ValueDecl& decl) {
          return unit_.is_ours(decl) && decl.getIdentifier() &&
                 (decl.getName() == "threadIdx" || decl.getName() == "thread_rank" ||
                  (isa<FieldDecl>(decl) && decl.getName() == "local"));
        };
        if (variable && (is_helpers_parameter(*variable) || derives_from(*variable, is_position)))
          result.by_thread.insert(variable);
      });
    }
    result.array = named_variable(*base);
    if (!result.array || result.by_thread.empty()) return std::nullopt;
    const auto is_shared = [](const ValueDecl& decl) { return has_annotation(decl, "kb::shared"); };
    const bool may_be_shared = is_helpers_parameter(*result.array) || derives_from(*result.array, is_shared);
    return may_be_shared ? std::optional(result) : std::nullopt;
  }

  void read(const Expr& expression) {
    const std::optional<Access> here = access(expression);
    if (!here || found_.isValid()) return;
    bool is_own = false;
    bool is_neighbours = false;
    for (const auto& [written, from_array] : writes_) {
      if (written.array != here->array) continue;
      is_own |= written.subscripts == here->subscripts;
      // A helper's pointer may be anything, so there only the steps of a reduction count.
      const bool is_next_step = from_array && target_ && target_->subscripts == written.subscripts;
      is_neighbours |= (is_next_step || !is_helpers_parameter(*here->array)) &&
                       llvm::any_of(written.by_thread, [&](const VarDecl* v) { return here->by_thread.contains(v); });
    }
    if (is_neighbours && !is_own) found_ = expression.getExprLoc();
  }

  // As in `offset /= 2`: each round of a reduction or a scan reads what the last one wrote.
  static bool is_geometric(const Stmt& loop) {
    const auto* counted = dyn_cast<ForStmt>(&loop);
    return isa<ForStmt, WhileStmt, DoStmt>(loop) && any_part(counted ? counted->getInc() : &loop, [](const Stmt& part) {
             constexpr BinaryOperatorKind kSteps[] = {BO_ShrAssign, BO_ShlAssign, BO_DivAssign, BO_MulAssign};
             const auto* step = dyn_cast<BinaryOperator>(&part);
             return step && llvm::is_contained(kSteps, step->getOpcode()) && named_variable(*step->getLHS());
           });
  }

  void walk(const Stmt* statement) {
    if (!statement) return;
    const auto [left, right] = sides_of_assignment(*statement);
    if (const std::optional<Access> target = left ? access(*left) : std::nullopt) {
      target_ = target;
      walk(right);
      if (right->isGLValue()) read(*right);
      target_.reset();
      const bool from_array = any_part(right, [&](const Stmt& part) {
        return isa<DeclRefExpr>(part) && named_variable(cast<Expr>(part)) == target->array;
      });
      writes_.emplace_back(*target, from_array);
    } else if (const auto* branch = dyn_cast<IfStmt>(statement)) {
      walk(branch->getCond());
      auto other = writes_;
      walk(branch->getThen());
      // A wait under a condition is there for the writes before it.
      if (!branch->getElse()) return;
      std::swap(other, writes_);
      walk(branch->getElse());
      llvm::append_range(writes_, other);
    } else {
      for (int round = is_geometric(*statement) ? 2 : 1; round > 0; --round) {
        for (const Stmt* child : statement->children()) walk(child);
      }
      const auto* load = dyn_cast<ImplicitCastExpr>(statement);
      if (load && load->getCastKind() == CK_LValueToRValue) read(*load->getSubExpr());
      // A struct is read by being assigned or copied.
      if (right && right->isGLValue()) read(*right);
      const auto* copy = dyn_cast<CXXConstructExpr>(statement);
      if (copy && copy->getConstructor()->isCopyConstructor()) read(*copy->getArg(0));
      if (isa<CallExpr>(statement) && waits(cast<CallExpr>(statement)->getDirectCallee())) writes_.clear();
    }
  }

  const Unit& unit_;
  const FunctionDecl& function_;
  std::vector<std::pair<Access, bool>> writes_;  // Each with whether its value came from the same array.
  std::optional<Access> target_;                 // The target of the assignment that is being walked.
  std::map<const FunctionDecl*, bool> waits_;
  SourceLocation found_;
};

}  // namespace

void judge_scheduling(const Unit& unit, const FunctionDecl& function, Declaration& declaration) {
  Obstacle lock_step;
  const auto note = [&](Obstacle& first, SourceLocation at, const char* why) {
    if (!first && at.isValid()) first = Note{unit.locate(at), why};
  };
  each_statement(function, [&](const Stmt& part) {
    if (is_volatile_memory(part))
      note(lock_step, part.getBeginLoc(), "volatile memory suggests warps in lock step; use __syncwarp() in its place");
    if (!lock_step && is_spin(unit, part))
      note(declaration.needs_lanes, part.getBeginLoc(),
           "this loop may wait for a thread that the CPU would run only after it");
  });
  note(lock_step, UnguardedReadFinder(unit, function).run(),
       "this may read what another thread wrote, with no barrier between; add __syncwarp() or __syncthreads()");
  if (!lock_step) return;

  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  const std::optional<Anchor> brace = body ? unit.anchor(SourceRange(body->getLBracLoc())) : std::nullopt;
  Obstacle& verdict = brace ? declaration.needs_lanes : declaration.not_emulated;
  if (!verdict) verdict = lock_step;
  if (brace) brace->add_after(edit::NeedsLockStep{with_place(*lock_step)});
}

}  // namespace kbt
