#include "analysis/host/host_code.h"

#include "analysis/amp/amp.h"
#include "analysis/index/roles.h"
#include "analysis/link/keys.h"

namespace kbt {

using namespace clang;

namespace {

// Whether the statement is `v.data()[k]` or `*v.data()`.
bool reads_through_data(const Stmt& statement) {
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(&statement);
  const auto* unary = dyn_cast<UnaryOperator>(&statement);
  const Expr* pointer = subscript                                 ? subscript->getBase()
                        : unary && unary->getOpcode() == UO_Deref ? unary->getSubExpr()
                                                                  : nullptr;
  const auto* call = pointer ? dyn_cast<CallExpr>(pointer->IgnoreParenImpCasts()) : nullptr;
  return call && kb_method(*call, "view");
}

// Whether the call is of a view's begin(), which a range-based for has too, or of kb::dot.
bool reaches_elements(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (!callee || !callee->getIdentifier()) return false;
  return kb_method(call, "view") ? callee->getName() == "begin"
                                 : has_annotation(*callee, "kb::analysed") && callee->getName() == "dot";
}

// The kernel of a kb::launch<kernel>(...).
const FunctionDecl* launched_kernel(const Unit& unit, const FunctionDecl& callee) {
  const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(callee.getDeclContext());
  if (!owner || !unit.is_ours(*owner) || owner->getName() != "index_call") return nullptr;
  const TemplateArgument& kernel = owner->getTemplateArgs()[0];
  return kernel.getKind() == TemplateArgument::Declaration ? dyn_cast<FunctionDecl>(kernel.getAsDecl()) : nullptr;
}

// The "table" of cudaMemcpyToSymbol("table", ...).
const StringLiteral* quoted_variable(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (!callee || !has_annotation(*callee, "kb::variable_api")) return nullptr;
  const auto* variable =
      llvm::find_if(callee->parameters(), [](const ParmVarDecl* each) { return each->getType()->isRecordType(); });
  return dyn_cast<StringLiteral>(call.getArg((*variable)->getFunctionScopeIndex())->IgnoreUnlessSpelledInSource());
}

}  // namespace

bool calls_parallel_for(const Unit& unit) {
  const auto* ours = unit.ast.getTranslationUnitDecl()->lookup(&unit.ast.Idents.get("kb")).find_first<NamespaceDecl>();
  return ours && llvm::any_of(ours->lookup(&unit.ast.Idents.get("parallel_for")), [](const NamedDecl* each) {
           const auto* generic = dyn_cast<FunctionTemplateDecl>(each);
           return generic && llvm::any_of(generic->specializations(), std::mem_fn(&Decl::isReferenced));
         });
}

HostCode::HostCode(Program& program, const FunctionDecl& root)
    : program_(program), unit_(program.unit), functions_{&root} {
  for (std::size_t k = 0; k < functions_.size(); ++k) {  // NOLINT(modernize-loop-convert): it grows.
    find_parallel_bodies(*functions_[k]);
    each_statement(*functions_[k], [&](const Stmt& statement) { check(statement); });
  }
}

void HostCode::each_statement(const FunctionDecl& function, llvm::function_ref<void(const Stmt&)> use) const {
  for (const Stmt* code : code_of(function)) visit(code, use);
}

void HostCode::visit(const Stmt* statement, llvm::function_ref<void(const Stmt&)> use) const {
  if (!statement || isa<UnaryExprOrTypeTraitExpr>(statement)) return;
  if (const ConditionalOperator* choice = as_choice_by_side(*statement)) return visit(choice->getFalseExpr(), use);
  use(*statement);
  const auto* lambda = dyn_cast<LambdaExpr>(statement);
  const auto* branch = dyn_cast<IfStmt>(statement);
  for (const Stmt* child : statement->children()) {
    const bool runs_on_device =
        lambda && child == lambda->getBody() &&
        (parallel_bodies_.contains(lambda->getLambdaClass()) || runs_on_accelerator(*lambda->getCallOperator()));
    const bool is_discarded = branch && branch->isConstexpr() && !branch->getCond()->isValueDependent() &&
                              child != branch->getNondiscardedCase(unit_.ast).value_or(nullptr);
    if (!runs_on_device && !is_discarded) visit(child, use);
  }
}

void HostCode::find_parallel_bodies(const FunctionDecl& function) {
  kbt::each_statement(function, [&](const Stmt& part) {
    const FunctionDecl* callee = isa<CallExpr>(part) ? cast<CallExpr>(part).getDirectCallee() : nullptr;
    if (!is_kb(callee, "parallel_for")) return;
    find_parallel_bodies(*callee);
    kbt::each_statement(callee->getBody(), [&](const Stmt& inner) {
      const auto* call = dyn_cast<CXXOperatorCallExpr>(&inner);
      const auto* body =
          call && call->getOperator() == OO_Call ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
      if (body && parallel_bodies_.insert(body->getParent()).second) program_.index_code.from(*body);
    });
  });
}

void HostCode::prepare_lambda(const LambdaExpr& lambda) const {
  for (const LambdaCapture& capture : lambda.captures()) {
    if (capture.getCaptureKind() == LCK_ByCopy && !capture.getCapturedVar()->getType()->isArrayType()) continue;
    if (capture.getCaptureKind() == LCK_StarThis) continue;
    unit_.error(
        Code::host_code, capture.getLocation(),
        "the body of kb::parallel_for runs on the device, so it must capture by value, and no array; write [=], "
        "and use std::array");
  }
  const std::optional<Anchor> bracket = unit_.spelling(lambda.getIntroducerRange().getEnd());
  if (!bracket) return;
  // The overlay has blanked any qualifier that the user wrote here, so the AST cannot show it.
  const StringRef rest = StringRef(bracket->file->text).substr(bracket->span.end).ltrim();
  if (!rest.starts_with("__device__") && !rest.starts_with("__host__")) bracket->add_after(edit::DeviceFunction());
}

void HostCode::check(const Stmt& statement) {
  const auto* expression = dyn_cast<Expr>(&statement);
  if (!expression) return;
  if (const auto* unary = dyn_cast<UnaryOperator>(expression); unary && unary->getOpcode() == UO_AddrOf)
    addresses_.insert(unary->getSubExpr()->IgnoreParens());
  if (as_subscript(*expression) || (reads_through_data(statement) && !addresses_.contains(&statement))) {
    unit_.error(Code::host_code, expression->getExprLoc(),
                "host code cannot subscript a view, whose elements may be on a GPU; use kb::read, kb::copy or "
                "kb::parallel_for, and data() for an address");
  }
  if (const auto* call = dyn_cast<CallExpr>(expression); call && reaches_elements(*call)) {
    unit_.error(Code::host_code, expression->getExprLoc(),
                "host code cannot go through a view's elements, which may be on a GPU; use kb::copy or "
                "kb::parallel_for, and data() for an address");
  }
  if (uses_texels(statement)) {
    unit_.error(Code::host_code, expression->getExprLoc(),
                "host code cannot use a texture's texels, which may be on a GPU; use kb::launch or kb::parallel_for");
  }
  if (const auto* lambda = dyn_cast<LambdaExpr>(expression);
      lambda && parallel_bodies_.contains(lambda->getLambdaClass()))
    prepare_lambda(*lambda);
  if (const auto* call = dyn_cast<CallExpr>(expression)) {
    follow(call->getDirectCallee(), call->getExprLoc());
    if (const StringLiteral* name = quoted_variable(*call)) {
      unit_.error(Code::host_code, name->getBeginLoc(),
                  "CUDA no longer finds a variable by a string; write its name without the quotes");
    }
  }
  if (const auto* construction = dyn_cast<CXXConstructExpr>(expression)) {
    follow(construction->getConstructor(), construction->getLocation());
    follow(construction->getConstructor()->getParent()->getDestructor(), construction->getLocation());
  }
}

void HostCode::follow(const FunctionDecl* callee, SourceLocation at) {
  if (!callee || callee->isInvalidDecl() || is_marked(*callee, "kb::global")) return;
  const std::string name = callee->getNameAsString();
  if (const FunctionDecl* kernel = launched_kernel(unit_, *callee)) {
    if (llvm::any_of(program_.exports, [&](const Imported& each) { return declaresSameEntity(each.decl, kernel); }))
      return;
    if (is_marked(*kernel, "kb::kernel") && !kernel->isTemplateInstantiation()) return;  // The kernel has an error.
    unit_.error(Code::no_instantiation, at,
                fmt::format("kb::launch needs a KB_KERNEL, and a template's explicit instantiation, which '{}' is not",
                            kernel->getNameAsString()));
  } else if (is_kb(callee, "over")) {
    unit_.error(Code::misplaced_opening_call, at, "only an index kernel has a range; remove kb::over");
  } else if (is_marked(*callee, "kb::kernel")) {
    unit_.error(Code::host_code, at, fmt::format("host code cannot call a kernel; write kb::launch<{}>(...)", name));
  } else if (has_annotation(*callee, "kb::device_only") || runs_only_on_accelerator(*callee) ||
             (has_annotation(*callee, "kb::device") && !has_annotation(*callee, "kb::host") &&
              !callee->isConstexpr())) {
    unit_.error(Code::host_code, at, fmt::format("'{}' exists only on the device; call it from a kernel", name));
  } else if (!unit_.is_users(as_written(*callee)) || !unit_.is_users(*callee->getFirstDecl())) {
    return;
  } else if (const FunctionDecl* definition = callee->getDefinition()) {
    const auto* method = dyn_cast<CXXMethodDecl>(definition);
    // A plain lambda's body was seen where it is written.
    const bool was_seen = method && method->getParent()->isLambda() && !method->getParent()->isGenericLambda() &&
                          method->getParent()->getParentFunctionOrMethod();
    if (!was_seen && !llvm::is_contained(functions_, definition)) functions_.push_back(definition);
  } else if (!callee->isExternC() && !callee->isPureVirtual() && !as_written(*callee).isDefined() &&
             !callee->isDefaulted() && !is_provided(unit_, *callee)) {
    unit_.error(Code::undefined_function, at,
                fmt::format("'{}' has no definition; add the source that has it, or, if it is a library's, find its "
                            "header with -isystem",
                            name));
  }
}

}  // namespace kbt
