// Calls: the methods of views and textures, and the helpers and lambdas that the walk enters.
#include <clang/AST/ASTLambda.h>

#include "analysis/index/walker.h"

namespace kbt {

using namespace clang;

namespace {

// Helpers are walked again at each call. Without a limit, that could take exponential time.
constexpr int kMostCalls = 20000;

}  // namespace

// The body is walked where the lambda is made, which is no later than any call of it.
void Walker::lambda(const LambdaExpr& lambda) {
  for (const auto& [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
    if (!value) continue;
    if (lambda.isInitCapture(&capture) || capture.capturesThis()) {
      visit(*value, Use::escape);
    } else if (capture.capturesVariable() && roles_.of_variable(capture.getCapturedVar()).kind == Role::Kind::element) {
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

bool Walker::is_active(const FunctionDecl& function) const {
  return llvm::any_of(frames_, [&](const Frame& frame) { return frame.function == &function; });
}

// The methods of kb::view that are not subscripts. Returns false unless the view is one of the kernel's.
bool Walker::view_method(const CXXMemberCallExpr& call, const CXXMethodDecl& method) {
  const Expr& object = *call.getImplicitObjectArgument();
  const Role view = roles_.of(object);
  if (view.kind != Role::Kind::view || !method.getIdentifier()) return false;
  // A cut that is subscripted, named or passed to a helper does not come here.
  if (as_cut(call)) {
    cuts_of(call);
    findings_.escape(view.number, call.getType(), call.getExprLoc());
    return true;
  }
  cuts_of(object);
  if (method.getName() == "data") findings_.use_data(view.number, object.getType(), call.getExprLoc());
  if (method.getName() == "begin" || method.getName() == "end")
    findings_.iterate(view.number, object.getType(), call.getExprLoc());
  for (const Expr* argument : call.arguments()) visit(*argument, Use::read);
  return true;
}

bool Walker::texture_method(const TextureCall& call, SourceLocation at) {
  const Role texture = roles_.of(*call.texture);
  if (texture.kind != Role::Kind::view) return false;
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

void Walker::call(const CallExpr& call, Use use) {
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
      visit(*object, method->isConst() ? Use::escape_const : changes ? then(Use::modify, use) : Use::escape);
    }
  });
  const auto has = [&](Role::Kind kind) {
    return llvm::any_of(roles, [&](const Role& role) { return role.kind == kind; });
  };
  if (has(Role::Kind::view) || has(Role::Kind::element)) {
    findings_.note_call(call.getExprLoc());
    enter(*definition, ArrayRef(roles).drop_front(), roles[0], use);
  } else if (has(Role::Kind::index) || has(Role::Kind::coordinate)) {
    findings_.use_position();
    // Its captured views may be subscripted by this index.
    if (isLambdaCallOperator(definition))
      maybe([&] { enter(*definition, ArrayRef(roles).drop_front(), {}, Use::escape); });
  }
}

}  // namespace kbt
