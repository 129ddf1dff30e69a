#include "analysis/signature.h"

#include <cmath>

#include "analysis/spelling.h"

namespace kbt {

using namespace clang;

namespace {

constexpr unsigned kMostParameters = 64;        // KB_MAX_PARAMETERS
constexpr std::int64_t kParameterBytes = 4000;  // What every GPU takes, less the launch's own.

bool is_mutable_reference(QualType type) {
  return type->isReferenceType() && (type->isRValueReferenceType() || !type->getPointeeType().isConstQualified());
}

std::optional<std::string> default_value(const Unit& unit, const ParmVarDecl& parameter, const Type& type) {
  if (!parameter.hasDefaultArg() || parameter.hasUnparsedDefaultArg()) return std::nullopt;
  const Expr* value =
      parameter.hasUninstantiatedDefaultArg() ? parameter.getUninstantiatedDefaultArg() : parameter.getDefaultArg();
  Expr::EvalResult result;
  if (value->isInstantiationDependent() || !value->EvaluateAsRValue(result, unit.ast) || result.HasSideEffects)
    return std::nullopt;
  if (type.scalar == Scalar::f16 || type.scalar == Scalar::bf16 ||
      !parameter.getType().getNonReferenceType()->isScalarType())
    return std::nullopt;

  // A template's default has not been converted to the parameter's type yet.
  const bool is_real = type.scalar == Scalar::f32 || type.scalar == Scalar::f64;
  if (result.Val.isInt() && !is_real) {
    const llvm::APSInt& number = result.Val.getInt();
    if (type.kind == Type::Kind::scalar && type.scalar == Scalar::boolean)
      return number.getBoolValue() ? "true" : "false";
    constexpr Scalar kSigned[] = {Scalar::i8, Scalar::i16, Scalar::i32, Scalar::i64, Scalar::isize};
    return llvm::toString(number.extOrTrunc(static_cast<unsigned>(type.size) * 8), 10,
                          llvm::is_contained(kSigned, type.scalar));
  }
  if (!is_real || !(result.Val.isInt() || result.Val.isFloat())) return std::nullopt;
  if (result.Val.isFloat() && llvm::APFloat::getSizeInBits(result.Val.getFloat().getSemantics()) > 64)
    return std::nullopt;
  const double real = result.Val.isInt() ? result.Val.getInt().roundToDouble(result.Val.getInt().isSigned())
                                         : result.Val.getFloat().convertToDouble();
  if (std::isnan(real)) return "nan";
  return type.scalar == Scalar::f32 ? fmt::format("{}", static_cast<float>(real)) : fmt::format("{}", real);
}

std::optional<Parameter> import_parameter(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl) {
  if (is_mutable_reference(decl.getType())) {
    unit.error(Code::unsupported_type, decl.getLocation(),
               "a kernel cannot write through a reference parameter; take it by value, or use a kb::view for a result");
    return std::nullopt;
  }
  Parameter parameter;
  parameter.name = decl.getName().empty() ? fmt::format("arg{}", decl.getFunctionScopeIndex()) : decl.getNameAsString();
  parameter.location = unit.locate(decl.getLocation());
  QualType type = decl.getType().getNonReferenceType();
  if (const auto* view = as_kb(type, "view")) {
    parameter.rank = rank_of(*view);
    type = written_argument(unit.ast, type);
    parameter.is_const = type.isConstQualified();
  }
  const std::optional<Type> imported = types.import(type, decl.getLocation());
  if (!imported) return std::nullopt;
  parameter.type = *imported;
  if (!parameter.is_view()) parameter.default_value = default_value(unit, decl, *imported);
  return parameter;
}

bool check_shape_of_function(const Unit& unit, const FunctionDecl& function) {
  const int errors = unit.diagnostics.error_count();
  const SourceLocation at = function.getLocation();
  if (!function.getReturnType()->isVoidType()) {
    unit.error(Code::kernel_signature, at, "a kernel must return void; write its results to a view");
  }
  if (function.isVariadic()) unit.error(Code::kernel_signature, at, "a kernel cannot have '...'; list its parameters");
  if (!isa_and_nonnull<CompoundStmt>(function.getBody()))
    unit.error(Code::kernel_signature, at, "a kernel needs a plain body in braces");
  if (function.param_empty() || !as_kb(function.getParamDecl(0)->getType(), "index") ||
      is_mutable_reference(function.getParamDecl(0)->getType())) {
    unit.error(Code::kernel_signature, function.param_empty() ? at : function.getParamDecl(0)->getBeginLoc(),
               "a kernel's first parameter must be its kb::index, taken by value")
        .fix_it =
        function.param_empty() || as_kb(function.getParamDecl(0)->getType(), "index") ? "" : "kb::index<1> i, ";
  }
  if (function.getNumParams() > kMostParameters + 1) {
    unit.error(
        Code::past_limit, at,
        fmt::format("a kernel can have {} parameters after its index; group values in a struct", kMostParameters));
  }
  return unit.diagnostics.error_count() == errors;
}

}  // namespace

std::optional<Kernel> import_signature(const Unit& unit, TypeImporter& types, const FunctionDecl& function) {
  bool complete = check_shape_of_function(unit, function);
  const bool has_index = !function.param_empty() && as_kb(function.getParamDecl(0)->getType(), "index");
  Kernel kernel;
  std::int64_t bytes = 0;
  for (const ParmVarDecl* decl : function.parameters().drop_front(has_index ? 1 : 0)) {
    std::optional<Parameter> parameter = import_parameter(unit, types, *decl);
    complete = complete && parameter;
    if (!parameter) continue;
    const std::int64_t alignment = parameter->is_view() ? 8 : parameter->type.alignment;
    bytes = (bytes + alignment - 1) / alignment * alignment +
            (parameter->is_view() ? std::int64_t{16} * parameter->rank : parameter->type.size);
    kernel.parameters.push_back(std::move(*parameter));
  }
  if (bytes > kParameterBytes) {
    unit.error(Code::past_limit, function.getLocation(),
               fmt::format("the parameters take {} bytes, and the limit is {}; pass large values as views", bytes,
                           kParameterBytes));
    return std::nullopt;
  }
  if (!complete) return std::nullopt;

  kernel.name = function.getNameAsString();
  kernel.scope = spell_scope(unit.ast, function.getDeclContext());
  if (const TemplateArgumentList* arguments = function.getTemplateSpecializationArgs()) {
    kernel.template_arguments = spell(unit.ast, arguments->asArray());
  }
  kernel.rank = rank_of(*as_kb(function.getParamDecl(0)->getType(), "index"));
  kernel.doc = unit.doc(as_written(function));
  kernel.location =
      unit.locate(function.isTemplateInstantiation() ? function.getPointOfInstantiation() : function.getLocation());
  if (const std::optional<Anchor> name =
          unit.anchor(unit.sources().getExpansionLoc(as_written(function).getLocation()))) {
    kernel.definition = fmt::format("{}:{}", name->file->path, name->span.begin);
  }
  kernel.body = unit.locate(function.getBody()->getBeginLoc());
  ++kernel.body.column;
  return kernel;
}

}  // namespace kbt
