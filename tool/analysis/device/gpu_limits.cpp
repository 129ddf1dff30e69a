#include "analysis/device/gpu_limits.h"

#include <llvm/ADT/StringSet.h>

#include "analysis/index/prologue.h"

namespace kbt {

using namespace clang;

namespace {

llvm::StringSet<> words(StringRef text) {
  llvm::SmallVector<StringRef> list;
  llvm::SplitString(text, list);
  return {llvm::from_range, list};
}

// What CUDA has of the C and C++ libraries, beyond constexpr functions. nvcc silently drops a constexpr function's
// path to any other, so test/analysis/provided.test checks these lists against it.
bool cuda_provides(const FunctionDecl& function) {
  static const llvm::StringSet<> kMaths = words(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim "
      "floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb "
      "lrint lround modf nan nearbyint nextafter pow remainder remquo rint round scalbln scalbn sin sincos sinh sqrt "
      "tan tanh tgamma trunc y0 y1 yn cospi sinpi rsqrt");
  static const llvm::StringSet<> kOthers =
      words("abs labs llabs isfinite isinf isnan signbit printf memcpy memset __assert_fail _assert _wassert");
  static const llvm::StringSet<> kBuiltins = words(
      "clz clzll ffs popcount popcountll expect launder addressof is_constant_evaluated unreachable huge_val huge_valf "
      "inf inff nans nansf");
  const DeclContext* context = function.getDeclContext()->getRedeclContext();
  if (!function.getIdentifier() || !(context->isTranslationUnit() || context->isStdNamespace())) return false;
  StringRef name = function.getName();
  if (name.consume_front("__builtin_") && kBuiltins.contains(name)) return true;
  if (name == "hypot" && function.getNumParams() == 3) return false;
  return kOthers.contains(name) || kMaths.contains(name) || (name.ends_with("f") && kMaths.contains(name.drop_back()));
}

bool allocates(const FunctionDecl& function) {
  static const llvm::StringSet<> kFunctions = words("malloc calloc realloc free aligned_alloc alloca __builtin_alloca");
  static const llvm::StringSet<> kClasses = words(
      "allocator vector basic_string map set unordered_map unordered_set list deque unique_ptr shared_ptr function");
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function)) {
    return method->getParent()->isInStdNamespace() && kClasses.contains(method->getParent()->getName());
  }
  return function.isReplaceableGlobalAllocationFunction() ||
         (function.getIdentifier() && kFunctions.contains(function.getName()));
}

Violation violation(Code code, SourceLocation where, std::string message) {
  // The standard library's constexpr code knows what it does with its own constants and long doubles.
  const bool even_in_libraries = code == Code::exceptions || code == Code::allocation;
  return {code, where, std::move(message), even_in_libraries, code != Code::exceptions};
}

Verdict refuse(Code code, std::string message, bool is_plain_cuda = false) {
  return {Verdict::Kind::refused, code, std::move(message), is_plain_cuda};
}

std::string name_of(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const std::string owner = method ? method->getParent()->getNameAsString() + "::" : "";
  return (function.isInStdNamespace() || (method && method->getParent()->isInStdNamespace()) ? "std::" : "") + owner +
         function.getNameAsString();
}

Verdict judge_system(const FunctionDecl& callee) {
  const StringRef name = callee.getIdentifier() ? callee.getName() : "";
  if (allocates(callee)) {
    return refuse(
        Code::allocation,
        fmt::format("a kernel cannot allocate memory, as '{}' does; use std::array, or pass a view", name_of(callee)),
        !isa<CXXMethodDecl>(callee));
  }
  if (name.starts_with("__throw_")) {
    return refuse(Code::exceptions,
                  "a kernel cannot throw, as this library function may; use [] in place of at(), or test first");
  }
  // The standard library's own assertions are compiled out.
  if (cuda_provides(callee) || name.starts_with("__glibcxx_assert") || callee.isTrivial() ||
      callee.isReservedGlobalPlacementOperator()) {
    return {Verdict::Kind::provided};
  }
  if (name.starts_with("__builtin_")) {
    return refuse(
        Code::host_only_function,
        fmt::format("this needs '{}', which a GPU lacks; write the loop yourself, or use an intrinsic such as "
                    "__popcll or __ffs",
                    name.str()));
  }
  if (callee.isConstexpr() || callee.isDefaulted())
    return {callee.hasBody() ? Verdict::Kind::follow : Verdict::Kind::provided};
  return refuse(
      Code::host_only_function,
      fmt::format("'{}' exists only on the host; call it from C#, or write a version of your own", name_of(callee)),
      name == "clock");
}

}  // namespace

std::optional<Violation> judge_type(const Expr& expression) {
  constexpr Code kCode = Code::unsupported_construct;
  const SourceLocation at = expression.getExprLoc();
  const QualType type = expression.getType();
  if (type.isNull()) return std::nullopt;
  if (type->isSpecificBuiltinType(BuiltinType::LongDouble))
    return violation(kCode, at, "a GPU has no long double; use double");
  if (type->isAnyComplexType())
    return Violation{kCode, at, "a GPU has no std::complex or _Complex; use a struct of two numbers", true};
  if (type->isVectorType()) return violation(kCode, at, "a GPU has no compiler vector types; use float4 and its like");
  return std::nullopt;
}

std::optional<Violation> judge_construct(const Stmt& statement) {
  const auto here = [&](Code code, const char* message) {
    const auto* expression = dyn_cast<Expr>(&statement);
    return violation(code, expression ? expression->getExprLoc() : statement.getBeginLoc(), message);
  };
  if (isa<CXXTryStmt>(statement))
    return here(Code::exceptions, "a kernel cannot catch exceptions; remove the try block");
  if (isa<CXXThrowExpr>(statement))
    return here(Code::exceptions,
                "a kernel cannot throw; check the call with kb::require, or write a status to a view");
  if (isa<AsmStmt>(statement))
    return here(Code::unsupported_construct, "a kernel cannot use inline assembly; use an intrinsic function");
  if (isa<IndirectGotoStmt, CoroutineBodyStmt>(statement))
    return here(Code::unsupported_construct, "a kernel cannot use computed gotos or coroutines; use a switch");
  if (isa<CXXDynamicCastExpr, CXXTypeidExpr>(statement))
    return here(Code::virtual_call, "a kernel cannot use run-time type information; switch on an enum field");
  const auto* creation = dyn_cast<CXXNewExpr>(&statement);
  if (isa<CXXDeleteExpr>(statement) || (creation && !creation->getOperatorNew()->isReservedGlobalPlacementOperator()))
    return here(Code::allocation, "a kernel cannot allocate memory; use a local array of fixed length, or pass a view");
  return std::nullopt;
}

std::optional<Violation> judge_local(const VarDecl& variable) {
  const SourceLocation at = variable.getLocation();
  if (variable.hasAttr<CleanupAttr>())
    return violation(Code::unsupported_construct, at, "nvcc ignores the cleanup attribute; use a destructor");
  if (has_annotation(variable, "kb::shared")) {
    return violation(Code::block_level, at,
                     "an index kernel has no blocks, so no __shared__ memory; use a local variable or a view");
  }
  if (variable.getType()->isVariablyModifiedType()) {
    return violation(Code::allocation, at,
                     "a kernel's arrays need a constant length; use the largest that you need, or a view");
  }
  return std::nullopt;
}

Violation block_level_violation(const ValueDecl& decl, SourceLocation at) {
  return violation(Code::block_level, at,
                   fmt::format("an index kernel has no blocks or warps, so no '{}'; use its kb::index, and a second "
                               "kernel where threads must wait for each other",
                               decl.getNameAsString()));
}

std::optional<Violation> judge_static(const VarDecl& variable, SourceLocation at) {
  const auto because = [&](const std::string& why) {
    const bool is_plain_cuda =
        variable.isStaticLocal() || has_annotation(variable, "kb::device") || has_annotation(variable, "kb::shared");
    return Violation{Code::mutable_global, at, why + "; make it constexpr, or pass it as a parameter", false,
                     is_plain_cuda};
  };
  const CXXRecordDecl* record = variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!variable.getType().isConstant(variable.getASTContext()) || variable.getTLSKind() != VarDecl::TLS_None ||
      (record && record->hasDefinition() && record->hasMutableFields())) {
    return because(fmt::format("a kernel cannot use the mutable variable '{}'", variable.getNameAsString()));
  }
  const VarDecl* initialised = nullptr;
  if (!variable.getAnyInitializer(initialised) || !initialised->hasConstantInitialization())
    return because(fmt::format("the value of '{}' is not known at build time", variable.getNameAsString()));
  return std::nullopt;
}

Verdict judge_callee(const Unit& unit, const FunctionDecl& callee) {
  const std::string name = name_of(callee);
  if (is_opening_function(&callee)) {
    return refuse(Code::misplaced_opening_call,
                  fmt::format("kb::{} runs once, before the launch, so it must be a statement at the start of the "
                              "kernel, after const locals at most; move it there",
                              name));
  }
  if (name == "$" || is_marked(callee, "kb::global")) {
    return refuse(Code::unsupported_construct, "a kernel cannot launch another; launch both from a KB_EXPORT function");
  }
  if (has_annotation(callee, "kb::host_api") || has_annotation(callee, "kb::in_host_function")) {
    return refuse(Code::host_only_function, fmt::format("'{}' is for host code, such as a KB_EXPORT function", name));
  }
  if (llvm::any_of(callee.redecls(), [&](const Decl* decl) { return unit.is_ours(*decl); })) {
    return {has_annotation(callee, "kb::device_only") ? Verdict::Kind::device_only : Verdict::Kind::provided};
  }
  if (const auto* method = dyn_cast<CXXMethodDecl>(&callee); method && method->isVirtual()) {
    return refuse(
        Code::virtual_call,
        fmt::format("a kernel cannot call the virtual function '{}'; use a template, or switch on an enum", name),
        true);
  }
  if (!unit.is_users(*callee.getFirstDecl()) && !unit.is_users(as_written(callee))) return judge_system(callee);
  if (callee.isTrivial() || callee.isConsteval()) return {Verdict::Kind::provided};
  if (const auto* method = dyn_cast<CXXMethodDecl>(&callee); method && method->isLambdaStaticInvoker())
    return {Verdict::Kind::provided};

  if (has_annotation(callee, "kb::kernel") && !opening_calls(callee).empty()) {
    return refuse(
        Code::misplaced_opening_call,
        fmt::format("kernel '{}' has opening calls, which would not run from here; move the shared part into a helper",
                    name));
  }
  if (has_annotation(callee, "kb::host") && !has_annotation(callee, "kb::device")) {
    return refuse(Code::host_only_function,
                  fmt::format("'{}' is declared __host__; remove that, or add __device__", name));
  }
  if (!callee.hasBody()) {
    if (as_written(callee).hasBody()) return {Verdict::Kind::provided};  // An error kept it from being instantiated.
    if (cuda_provides(callee)) return {Verdict::Kind::provided};
    return refuse(
        Code::undefined_function,
        fmt::format("'{}' has no definition in this source; define it here, or in a header that this source includes",
                    name));
  }
  if (callee.isVariadic()) {
    return refuse(Code::unsupported_construct,
                  fmt::format("a GPU cannot call '{}', which has '...'; use a variadic template", name));
  }
  return {Verdict::Kind::follow};
}

}  // namespace kbt
