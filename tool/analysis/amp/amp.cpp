#include "analysis/amp/amp.h"

#include "analysis/amp/dispatchers.h"
#include "analysis/amp/lambdas.h"
#include "analysis/amp/overloads.h"
#include "analysis/amp/storage.h"
#include "analysis/amp/strict.h"
#include "analysis/cuda/lock_step.h"
#include "analysis/device/annotations.h"

namespace kbt {

using namespace clang;

namespace {

// Whether the function's restrict lists this side: "amp" or "cpu".
bool is_restricted_to(const FunctionDecl& function, StringRef side) {
  const TypeSourceInfo* written = as_written(function).getTypeSourceInfo();
  for (TypeLoc type = written ? written->getTypeLoc() : TypeLoc(); type && !type.getAs<FunctionTypeLoc>();
       type = type.getNextTypeLoc()) {
    auto attributed = type.getAs<AttributedTypeLoc>();
    const auto* annotation = attributed ? attributed.getAttrAs<AnnotateTypeAttr>() : nullptr;
    if (!annotation || annotation->getAnnotation() != "kb::restrict") continue;
    if (cast<StringLiteral>((*annotation->args_begin())->IgnoreImplicit())->getString().contains(side)) return true;
  }
  return false;
}

// What a call of parallel_for_each runs.
struct AmpLaunch {
  const CXXMethodDecl* body = nullptr;  // The kernel's operator().
  bool is_tiled = false;
};

AmpLaunch launched_by(const FunctionDecl* callee) {
  if (!callee || !callee->getIdentifier() || callee->getName() != "parallel_for_each") return {};
  AmpLaunch launch{nullptr, is_marked(*callee, "kb::amp_tiled_launch")};
  const bool is_last = launch.is_tiled || is_marked(*callee, "kb::amp_launch");
  each_statement(callee->getBody(), [&](const Stmt& part) {
    const auto* call = dyn_cast<CallExpr>(&part);
    const auto* method = call ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
    if (is_last && method && method->getOverloadedOperator() == OO_Call) launch.body = method;
    if (!is_last && call && !launch.body && call->getDirectCallee() != callee)
      launch = launched_by(call->getDirectCallee());
  });
  return launch;
}

class KernelFinder {
 public:
  explicit KernelFinder(Program& program) : program_(program), unit_(program.unit), lambdas_(program.unit) {}

  void run() {
    check_overloads(unit_);
    if (is_strict(unit_)) check_strictly(unit_);
    each_body([&](Declaration& declaration, const Stmt& part) { find_launch(declaration, part); });
    each_body([&](Declaration& /*declaration*/, const Stmt& part) {
      if (const auto* lambda = dyn_cast<LambdaExpr>(&part)) consider(*lambda);
      anchor_swizzle(part);
      check_variables(unit_, part);
    });
    for (const Declaration& declaration : program_.declarations->all()) {
      for (const FunctionDecl* function : declaration.bodies) {
        if (runs_only_on_accelerator(*function)) anchor_function(unit_, *function, true);
        check_dispatcher(unit_, *function);
      }
    }
    lambdas_.finish();
  }

 private:
  void each_body(llvm::function_ref<void(Declaration&, const Stmt&)> visit) const {
    for (Declaration& declaration : program_.declarations->all()) {
      for (const FunctionDecl* function : declaration.bodies)
        each_statement(*function, [&](const Stmt& part) { visit(declaration, part); });
    }
  }

  void find_launch(Declaration& declaration, const Stmt& statement) {
    const auto* call = dyn_cast<CallExpr>(&statement);
    const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    const AmpLaunch launch = callee && unit_.is_ours(*callee) ? launched_by(callee) : AmpLaunch();
    const CXXMethodDecl* body = launch.body;
    if (!body) return;
    const Expr& argument = *call->getArg(call->getNumArgs() - 1);
    kernels_.insert(body->getParent());
    lambdas_.check_kernel(argument.getType(), argument.getBeginLoc());
    for (const FunctionDecl* function : program_.cuda_code.from(*body).functions) {
      if (!launch.is_tiled) refuse_tile_static(unit_, *function, call->getExprLoc());
      judge_scheduling(unit_, *function, declaration);
    }
  }

  bool is_device_code(const FunctionDecl& function) const {
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    return runs_on_accelerator(function) || (method && kernels_.contains(method->getParent()));
  }

  // A lambda inside device code needs no edit, because nvcc takes it for device code too.
  void consider(const LambdaExpr& lambda) {
    const CXXMethodDecl& body = *lambda.getCallOperator();
    if (!is_device_code(body)) return;
    for (const DeclContext* outer = lambda.getLambdaClass()->getDeclContext(); outer; outer = outer->getParent()) {
      if (const auto* function = dyn_cast<FunctionDecl>(outer); function && is_device_code(*function)) return;
    }
    lambdas_.add(lambda, !kernels_.contains(lambda.getLambdaClass()) && is_restricted_to(body, "cpu"));
  }

  // Parents come first, so an assignment claims its target before that is seen as a value.
  void anchor_swizzle(const Stmt& statement) {
    const auto* assignment = dyn_cast<CXXOperatorCallExpr>(&statement);
    const bool assigns = assignment && assignment->isAssignmentOp();
    const auto* member = dyn_cast<MemberExpr>(assigns ? assignment->getArg(0)->IgnoreParenImpCasts() : &statement);
    if (!member || !has_annotation(*member->getMemberDecl(), "kb::swizzle")) return;
    if (assigns) assigned_swizzles_.insert(member);
    edit::Swizzle swizzle{{}, assigned_swizzles_.contains(member)};
    for (const char letter : member->getMemberDecl()->getName())
      swizzle.components.push_back(static_cast<int>(StringRef("xyzwrgba").find(letter) % 4));
    if (const std::optional<Anchor> name = unit_.spelling(member->getMemberLoc())) {
      name->add(swizzle);
    } else {
      unit_.error(Code::inside_macro, member->getMemberLoc(),
                  "a macro pastes this swizzle's name together; write it out");
    }
  }

  Program& program_;
  const Unit& unit_;
  AmpLambdas lambdas_;
  llvm::SmallPtrSet<const CXXRecordDecl*, 8> kernels_;  // The classes of the lambdas and functors that are launched.
  llvm::SmallPtrSet<const MemberExpr*, 8> assigned_swizzles_;
};

}  // namespace

bool runs_on_accelerator(const FunctionDecl& function) { return is_restricted_to(function, "amp"); }

bool runs_only_on_accelerator(const FunctionDecl& function) {
  return runs_on_accelerator(function) && !is_restricted_to(function, "cpu");
}

bool has_restrict(const FunctionDecl& function) {
  return runs_on_accelerator(function) || is_restricted_to(function, "cpu");
}

const ConditionalOperator* as_choice_by_side(const Stmt& statement) {
  const auto* choice = dyn_cast<ConditionalOperator>(&statement);
  const auto* test = choice ? dyn_cast<CallExpr>(choice->getCond()->IgnoreImplicit()) : nullptr;
  return test && test->getDirectCallee() && has_annotation(*test->getDirectCallee(), "kb::amp_side") ? choice : nullptr;
}

void prepare_amp(Program& program) { KernelFinder(program).run(); }

}  // namespace kbt
