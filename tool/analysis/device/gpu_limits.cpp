#include "analysis/device/gpu_limits.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "analysis/index/prologue.h"
#include "analysis/link/keys.h"

namespace kbt {

using namespace clang;

namespace {

llvm::StringSet<> words(StringRef text) {
  llvm::SmallVector<StringRef> list;
  llvm::SplitString(text, list);
  return {llvm::from_range, list};
}

// The function's name if it is in the global namespace or in std, as those of the C library are. Otherwise empty.
StringRef standard_name(const FunctionDecl& function) {
  const DeclContext* context = function.getDeclContext()->getRedeclContext();
  const bool is_standard = context->isTranslationUnit() || context->isStdNamespace();
  return is_standard && function.getIdentifier() ? function.getName() : "";
}

// What CUDA has of the C and C++ libraries, beyond constexpr functions. nvcc silently drops a constexpr function's
// path to any other, so test/analysis/provided.test checks these lists against it. __builtin_constant_p is one of the
// others: with it std::advance does not move, and std::lower_bound finds the wrong place.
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
  StringRef name = standard_name(function);
  // std::abs and its like have overloads for classes, such as std::valarray.
  if (llvm::any_of(function.parameters(), [](const ParmVarDecl* parameter) {
        return parameter->getType().getNonReferenceType()->isRecordType();
      })) {
    return false;
  }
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
  return function.isReplaceableGlobalAllocationFunction() || kFunctions.contains(standard_name(function));
}

Violation violation(Code code, SourceLocation where, std::string message) {
  // The standard library's constexpr code knows what it does with its own constants and long doubles.
  const bool even_in_libraries = code == Code::exceptions || code == Code::allocation;
  return {code, where, std::move(message), even_in_libraries, code != Code::exceptions};
}

Verdict refuse(Code code, std::string message, bool is_plain_cuda = false) {
  return {Verdict::Kind::refused, code, std::move(message), is_plain_cuda};
}

// As in "shape::area" or "std::sort".
std::string name_of(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const std::string owner = method ? method->getParent()->getNameAsString() + "::" : "";
  return (function.isInStdNamespace() || (method && method->getParent()->isInStdNamespace()) ? "std::" : "") + owner +
         function.getNameAsString();
}

// What to write in place of a library function that needs this builtin.
const char* advice_without(StringRef builtin) {
  builtin.consume_front("__builtin_");
  constexpr StringRef kBitCounts[] = {"clz", "ctz", "ffs", "popcount", "parity"};
  const bool counts_bits = llvm::any_of(kBitCounts, [&](StringRef prefix) { return builtin.starts_with(prefix); });
  return counts_bits ? "use an intrinsic such as __popcll, __clzll or __ffs" : "write a version of your own";
}

// Whether the initialiser has a value at build time although C++ does not call it constant, as when one const float is
// computed from another. nvcc works those out too, unless they call a function that is not constexpr.
bool folds_to_constant(const VarDecl& variable) {
  const VarDecl* initialised = nullptr;
  const Expr* value = variable.getAnyInitializer(initialised);
  if (!value || value->isValueDependent()) return false;
  if (initialised->hasConstantInitialization()) return true;
  return initialised->evaluateValue() && !any_part(value, [&](const Stmt& part) {
           const auto* name = dyn_cast<DeclRefExpr>(&part);
           if (!name || name->isNonOdrUse() != NOUR_None) return false;
           if (const auto* function = dyn_cast<FunctionDecl>(name->getDecl())) return !function->isConstexpr();
           // Only earlier variables are followed, so the search ends.
           const auto* other = dyn_cast<VarDecl>(name->getDecl());
           if (!other || other->hasLocalStorage()) return false;
           const VarDecl* earlier = other->getInitializingDeclaration();
           return !earlier ||
                  !variable.getASTContext().getSourceManager().isBeforeInTranslationUnit(earlier->getLocation(),
                                                                                         initialised->getLocation()) ||
                  !folds_to_constant(*earlier);
         });
}

Verdict judge_system(const FunctionDecl& callee) {
  const StringRef name = standard_name(callee);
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
    return refuse(Code::host_only_function, fmt::format("a GPU lacks '{}'; {}", name.str(), advice_without(name)));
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
  if (!folds_to_constant(variable))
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
  // A launch is parsed as a call of our function `$`.
  if ((name == "$" && unit.is_ours(callee)) || is_marked(callee, "kb::global")) {
    return refuse(Code::unsupported_construct, "a kernel cannot launch another; launch both from a KB_EXPORT function");
  }
  if (has_annotation(callee, "kb::host_api") || has_annotation(callee, "kb::in_host_function")) {
    return refuse(Code::host_only_function, fmt::format("'{}' is for host code, such as a KB_EXPORT function", name));
  }
  if (has_annotation(callee, "kb::analysed") && callee.hasBody()) return {Verdict::Kind::follow};
  const bool is_library = is_library_function(unit, callee);
  if (is_library && llvm::any_of(callee.redecls(), [&](const Decl* decl) { return unit.is_ours(*decl); })) {
    return {has_annotation(callee, "kb::device_only") ? Verdict::Kind::device_only : Verdict::Kind::provided};
  }
  if (const auto* method = dyn_cast<CXXMethodDecl>(&callee); method && method->isVirtual()) {
    return refuse(
        Code::virtual_call,
        fmt::format("a kernel cannot call the virtual function '{}'; use a template, or switch on an enum", name),
        true);
  }
  if (is_library) return judge_system(callee);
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
    if (is_undefined_symbol(unit, callee)) note_undefined(unit, callee, /*by_device_code=*/true);
    return refuse(Code::undefined_function,
                  fmt::format("'{}' has no definition; define it, or add the source that does", name));
  }
  if (callee.isVariadic()) {
    return refuse(Code::unsupported_construct,
                  fmt::format("a GPU cannot call '{}', which has '...'; use a variadic template", name));
  }
  return {Verdict::Kind::follow};
}

std::string needs_host_function(const FunctionDecl& called, const FunctionDecl& needed) {
  // Only the functions of <bit> can be replaced by an intrinsic.
  const SourceManager& sources = called.getASTContext().getSourceManager();
  const bool is_bit_function = llvm::sys::path::filename(sources.getFilename(called.getLocation())) == "bit";
  return fmt::format("a kernel cannot call '{}', because it needs '{}', which a GPU lacks; {}", name_of(called),
                     name_of(needed), advice_without(is_bit_function ? standard_name(needed) : ""));
}

bool is_library_function(const Unit& unit, const FunctionDecl& function) {
  if (const FunctionDecl* definition = function.getDefinition()) return !unit.is_users(as_written(*definition));
  // Clang declares a builtin where it is first used, which may be in the user's file.
  return function.getBuiltinID() != 0 ||
         (!unit.is_users(*function.getFirstDecl()) && !as_written(function).hasBody()) ||
         !unit.is_users(as_written(function));
}

bool is_printf(const Unit& unit, const FunctionDecl& function) {
  const StringRef name = standard_name(function);
  return (name == "printf" || name == "__builtin_printf") && is_library_function(unit, function);
}

}  // namespace kbt
