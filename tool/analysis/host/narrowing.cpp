#include "analysis/host/narrowing.h"

#include "analysis/index/roles.h"
#include "analysis/source/flows.h"

namespace kbt {

using namespace clang;

namespace {

// The variables, fields and functions that may hold something worked out from an extent.
class ExtentFlow {
 public:
  explicit ExtentFlow(const HostCode& code) {
    const auto follow = [&](const Expr* from, const Decl* to) { flow(from, to); };
    for (std::size_t known = ~std::size_t{0}; std::exchange(known, holders_.size()) != holders_.size();) {
      for (const FunctionDecl* function : code.functions()) {
        each_member_flow(*function, follow);
        code.each_statement(*function, [&](const Stmt& statement) {
          each_flow(*function, statement, follow);
          if (const auto* call = dyn_cast<CallExpr>(&statement)) flow_into_container(*call);
        });
      }
    }
  }

  bool are_in(const Stmt* statement) const {
    return any_part(statement, [&](const Stmt& part) {
      const auto* call = dyn_cast<CallExpr>(&part);
      const CXXMethodDecl* method = call ? kb_method(*call, "view") : nullptr;
      const auto* expression = dyn_cast<Expr>(&part);
      return (method && method->getReturnType()->isIntegerType()) || as_texture_call(part) ||
             (expression && !expression->getType().isNull() && as_kb(expression->getType(), "shape")) ||
             holders_.contains(named_holder(part));
    });
  }

 private:
  // The standard library's bodies are not followed. Its containers take elements by reference, and sizes by value.
  void flow_into_container(const CallExpr& call) {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
    const auto is_reference = [](const ParmVarDecl* parameter) { return parameter->getType()->isReferenceType(); };
    if (!method || method->isConst() || method->isStatic() || !method->getParent()->isInStdNamespace() ||
        llvm::none_of(method->parameters(), is_reference))
      return;
    const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
    each_statement(member ? member->getImplicitObjectArgument() : call.getArg(0), [&](const Stmt& part) {
      if (isa_and_nonnull<VarDecl, FieldDecl>(named_holder(part))) flow(&call, named_holder(part));
    });
  }

  void flow(const Expr* from, const Decl* to) {
    const auto* holder = dyn_cast_or_null<ValueDecl>(to ? to->getCanonicalDecl() : nullptr);
    if (!holder) return;
    if (are_in(from)) holders_.insert(holder);
    // What is stored through a pointer or a reference flows back.
    const QualType target = written_through(holder->getType());
    if (target.isNull() || !target->isIntegerType() || holder->getASTContext().getTypeSize(target) < 64 ||
        !holders_.contains(holder))
      return;
    each_statement(from, [&](const Stmt& part) {
      if (isa_and_nonnull<VarDecl, FieldDecl>(named_holder(part))) holders_.insert(named_holder(part));
    });
  }

  llvm::SmallPtrSet<const Decl*, 16> holders_;
};

bool narrows(const ASTContext& ast, QualType from, QualType to) {
  return from->isIntegerType() && to->isIntegerType() && !to->isBooleanType() && ast.getTypeSize(from) >= 64 &&
         ast.getTypeSize(to) < 64;
}

}  // namespace

bool check_narrowing(const Program& program, const HostCode& code) {
  const Unit& unit = program.unit;
  const ExtentFlow extents(code);
  std::vector<const FunctionDecl*> on_device = program.index_code.functions();
  llvm::append_range(on_device, program.cuda_code.functions());
  bool all_checked = true;
  for (const FunctionDecl* function : code.functions()) {
    // The check throws, which device code and constant expressions cannot, and its one text names one type.
    const bool can_check = !function->isTemplateInstantiation() && !function->isConstexpr() &&
                           !has_annotation(*function, "kb::device") && !llvm::is_contained(on_device, function);
    code.each_statement(*function, [&](const Stmt& statement) {
      if (const auto* update = dyn_cast<CompoundAssignOperator>(&statement)) {
        all_checked &=
            !narrows(unit.ast, update->getRHS()->getType(), update->getType()) || !extents.are_in(update->getRHS());
      }
      const auto* cast = dyn_cast<CastExpr>(&statement);
      if (!cast || cast->getCastKind() != CK_IntegralCast ||
          !narrows(unit.ast, cast->getSubExpr()->getType(), cast->getType()) || !extents.are_in(cast->getSubExpr())) {
        return;
      }
      const QualType type = cast->getType().getCanonicalType().getUnqualifiedType();
      const std::optional<Anchor> text = unit.anchor(cast->getSubExpr()->getSourceRange());
      if (can_check && text && type->isBuiltinType()) {
        text->add(edit::NarrowedExtent{type.getAsString()});
      } else {
        all_checked = false;
      }
    });
  }
  return all_checked;
}

}  // namespace kbt
