#include "analysis/signature.h"

#include <cmath>

#include "analysis/guesses.h"
#include "analysis/spelling.h"
#include "parse/parse.h"

namespace kbt {

using namespace clang;

namespace {

using Form = Parameter::Form;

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
  if (is_half(type.scalar) || !parameter.getType().getNonReferenceType()->isScalarType()) return std::nullopt;

  // A template's default has not been converted to the parameter's type yet.
  const bool is_real = type.scalar == Scalar::f32 || type.scalar == Scalar::f64;
  if (result.Val.isInt() && !is_real) {
    const llvm::APSInt& number = result.Val.getInt();
    if (type.kind == Type::Kind::scalar && type.scalar == Scalar::boolean)
      return number.getBoolValue() ? "true" : "false";
    return llvm::toString(number.extOrTrunc(static_cast<unsigned>(type.size) * 8), 10, is_signed_integer(type.scalar));
  }
  if (!is_real || !(result.Val.isInt() || result.Val.isFloat())) return std::nullopt;
  if (result.Val.isFloat() && llvm::APFloat::getSizeInBits(result.Val.getFloat().getSemantics()) > 64)
    return std::nullopt;
  const double real = result.Val.isInt() ? result.Val.getInt().roundToDouble(result.Val.getInt().isSigned())
                                         : result.Val.getFloat().convertToDouble();
  if (std::isnan(real)) return "nan";
  return type.scalar == Scalar::f32 ? fmt::format("{}", static_cast<float>(real)) : fmt::format("{}", real);
}

// A __global__ kernel's pointer is a view, and bytes stand for void.
bool import_pointer(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl, Parameter& parameter) {
  const QualType element = unit.ast.getBaseElementType(decl.getType()->getPointeeType());
  if (element->isPointerType() || element->isFunctionType()) {
    unit.error(Code::unsupported_type, decl.getLocation(),
               fmt::format("'{}' cannot be passed from C#; launch the kernel from a KB_EXPORT function",
                           decl.getType().getAsString(unit.ast.getPrintingPolicy())));
    return false;
  }
  parameter.rank = 1;
  parameter.is_const = element.isConstQualified();
  const std::optional<Type> imported =
      types.import(element->isVoidType() ? unit.ast.UnsignedCharTy : element.getUnqualifiedType(), decl.getLocation());
  if (imported) parameter.type = *imported;
  return imported.has_value();
}

Form reducer_form(QualType type) {
  return as_kb(type, "sum")       ? Form::sum
         : as_kb(type, "minimum") ? Form::minimum
         : as_kb(type, "maximum") ? Form::maximum
                                  : Form::plain;
}

bool import_reducer(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl, Kernel::Kind kind,
                    Parameter& parameter) {
  if (kind != Kernel::Kind::index) {
    unit.error(Code::unsupported_type, decl.getLocation(),
               "only a KB_KERNEL can have a reducer; a KB_EXPORT function can kb::launch one, and return its result");
    return false;
  }
  if (!is_mutable_reference(decl.getType()) || decl.getType()->isRValueReferenceType()) {
    unit.error(Code::unsupported_type, decl.getLocation(),
               "a reducer must be taken by plain reference, as in 'kb::sum<float>& total'")
        .fix_it = decl.getType()->isReferenceType() ? "" : "& ";
    return false;
  }
  const std::optional<Type> type =
      types.import(written_argument(unit.ast, decl.getType().getNonReferenceType()), decl.getLocation());
  if (!type) return false;
  parameter.type = *type;
  if (type->kind == Type::Kind::scalar && type->scalar != Scalar::boolean && !is_half(type->scalar)) return true;
  unit.error(Code::unsupported_type, decl.getLocation(),
             "a reducer takes an integer, float or double; use one reducer for each component");
  return false;
}

bool is_texel(const Type& type) {
  constexpr Scalar kChannels[] = {Scalar::i8,  Scalar::u8,  Scalar::i16, Scalar::u16,
                                  Scalar::i32, Scalar::u32, Scalar::f16, Scalar::f32};
  return (type.kind == Type::Kind::scalar || type.kind == Type::Kind::vector) && type.components != 3 &&
         llvm::is_contained(kChannels, type.scalar);
}

bool import_texture(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl, Parameter& parameter) {
  const QualType texel = written_argument(unit.ast, decl.getType().getNonReferenceType());
  parameter.form = Form::texture;
  parameter.rank = rank_of(*as_texture(decl.getType()));
  parameter.is_const = as_kb(decl.getType(), "texture") != nullptr;
  const std::optional<Type> type = types.import(texel, decl.getLocation());
  if (!type) return false;
  parameter.type = *type;
  if (is_texel(*type) && !texel.isConstQualified()) return true;
  unit.error(Code::unsupported_type, decl.getLocation(),
             texel.isConstQualified() ? "a texel's type has no 'const'; remove it"
                                      : "a texel has 1, 2 or 4 channels of 8, 16 or 32 bits, as uchar4 and float have; "
                                        "use a kb::view for any other type");
  return false;
}

std::optional<Parameter> import_parameter(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl,
                                          Kernel::Kind kind) {
  const bool is_cuda = kind == Kernel::Kind::blocks;
  Parameter parameter = declare(unit, decl);
  parameter.form = reducer_form(decl.getType());
  if (parameter.is_reducer())
    return import_reducer(unit, types, decl, kind, parameter) ? std::optional(parameter) : std::nullopt;
  if (is_mutable_reference(decl.getType()) || (is_cuda && decl.getType()->isReferenceType())) {
    unit.error(Code::unsupported_type, decl.getLocation(),
               "a kernel cannot write through a reference parameter; take it by value, or use a kb::view or a reducer "
               "for a result");
    return std::nullopt;
  }
  if (!is_cuda && as_texture(decl.getType()))
    return import_texture(unit, types, decl, parameter) ? std::optional(parameter) : std::nullopt;
  if (is_cuda && has_typedef(decl.getType(), "cudaTextureObject_t")) parameter.form = Form::texture_object;
  if (is_cuda && has_typedef(decl.getType(), "cudaSurfaceObject_t")) parameter.form = Form::surface_object;
  if (parameter.is_texture()) return parameter;  // The body shows the rest.
  if (is_cuda && decl.getType()->isPointerType())
    return import_pointer(unit, types, decl, parameter) ? std::optional(parameter) : std::nullopt;
  QualType type = decl.getType().getNonReferenceType();
  if (const auto* view = is_cuda ? nullptr : as_kb(type, "view")) {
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

// The size of its operand in abi.h.
std::int64_t passed_bytes(const Parameter& parameter) {
  if (parameter.is_reducer()) return 32;
  if (parameter.is_texture()) return 56;
  return parameter.is_view() ? std::int64_t{16} * parameter.rank : parameter.type.size;
}

void check_index_kernel(const Unit& unit, const FunctionDecl& function) {
  const SourceLocation at = function.getLocation();
  if (!isa_and_nonnull<CompoundStmt>(function.getBody()))
    unit.error(Code::kernel_signature, at, "a kernel needs a plain body in braces");
  if (function.param_empty() || !as_kb(function.getParamDecl(0)->getType(), "index") ||
      is_mutable_reference(function.getParamDecl(0)->getType())) {
    unit.error(Code::kernel_signature, function.param_empty() ? at : function.getParamDecl(0)->getBeginLoc(),
               "a kernel's first parameter must be its kb::index, taken by value")
        .fix_it =
        function.param_empty() || as_kb(function.getParamDecl(0)->getType(), "index") ? "" : "kb::index<1> i, ";
  }
}

bool check_shape_of_function(const Unit& unit, const FunctionDecl& function, Kernel::Kind kind) {
  const int errors = unit.diagnostics.error_count();
  const SourceLocation at = function.getLocation();
  if (kind != Kernel::Kind::host && !function.getReturnType()->isVoidType()) {
    unit.error(Code::kernel_signature, at, "a kernel must return void; write its results to a view");
  }
  if (kind == Kernel::Kind::index) check_index_kernel(unit, function);
  if (function.getNumParams() > kMostParameters + (kind == Kernel::Kind::index ? 1 : 0)) {
    unit.error(
        Code::past_limit, at,
        fmt::format("a kernel can have {} parameters after its index; group values in a struct", kMostParameters));
  }
  return unit.diagnostics.error_count() == errors;
}

// C# tells instantiations apart by their parameters, so the arguments that those do not show go into the name.
std::string name_with_arguments(const Unit& unit, const FunctionDecl& function) {
  const std::vector<bool> deducible = deducible_parameters(unit.sema, *function.getPrimaryTemplate());
  std::vector<TemplateArgument> shown;
  for (const auto& [argument, is_deducible] :
       llvm::zip(function.getTemplateSpecializationArgs()->asArray(), deducible)) {
    if (!is_deducible) shown.push_back(argument);
  }
  return plain_name(function.getNameAsString(), spell(unit.ast, shown));
}

bool is_overloaded(const FunctionDecl& function) {
  return !function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()).isSingleResult();
}

}  // namespace

Parameter declare(const Unit& unit, const ParmVarDecl& decl) {
  Parameter parameter;
  parameter.name = decl.getName().empty() ? fmt::format("arg{}", decl.getFunctionScopeIndex()) : decl.getNameAsString();
  parameter.location = unit.locate(decl.getLocation());
  return parameter;
}

Kernel declare(const Unit& unit, const NamedDecl& decl, Kernel::Kind kind) {
  const auto* function = dyn_cast<FunctionDecl>(&decl);
  const NamedDecl& written = function ? as_written(*function) : decl;
  Kernel kernel;
  kernel.kind = kind;
  kernel.name = kernel.exported_name = decl.getNameAsString();
  kernel.scope = spell_scope(unit.ast, decl.getDeclContext());
  kernel.doc = unit.doc(written);
  const bool is_explicit = function && function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
  kernel.location = unit.locate(is_explicit ? function->getPointOfInstantiation() : written.getLocation());
  if (const std::optional<Anchor> name = unit.anchor(unit.sources().getExpansionLoc(written.getLocation())))
    kernel.definition = fmt::format("{}:{}", name->file->path, name->span.begin);
  if (!function || as_written(*function).isInvalidDecl()) return kernel;

  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs()) {
    kernel.template_arguments = spell(unit.ast, arguments->asArray());
    if (kind != Kernel::Kind::index) kernel.exported_name = name_with_arguments(unit, *function);
  }
  if (is_overloaded(*function)) {
    std::vector<std::string> types;
    for (const ParmVarDecl* each : function->parameters())
      types.push_back(spell(unit.ast, each->getType().getLocalUnqualifiedType()));
    kernel.pointer_type =
        fmt::format("{} (*)({})", spell(unit.ast, function->getReturnType()), llvm::join(types, ", "));
  }
  return kernel;
}

std::vector<const FunctionDecl*> explicit_instances(const Unit& unit, const FunctionDecl& function) {
  const FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
  if (!generic) return {&function};
  std::vector<const FunctionDecl*> instances;
  bool any = false;
  for (const FunctionDecl* instance : generic->specializations()) {
    const TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
    any |= kind == TSK_ExplicitInstantiationDefinition || kind == TSK_ExplicitSpecialization;
    if (kind == TSK_ExplicitInstantiationDefinition) instances.push_back(instance);
  }
  if (any) return instances;
  unit.error(
      Code::no_instantiation, generic->getLocation(),
      fmt::format("kernel template '{0}' is never instantiated; add a line such as 'template void {0}<float>(...);' "
                  "for each type that C# should have",
                  generic->getNameAsString()));
  return {};
}

bool check_callable(const Unit& unit, const FunctionDecl& function) {
  const int errors = unit.diagnostics.error_count();
  const auto is_unknown = [](const ParmVarDecl* parameter) {
    return parameter->isInvalidDecl() || is_guessed(parameter->getOriginalType());
  };
  const auto* unknown = llvm::find_if(function.parameters(), is_unknown);
  if (unknown != function.param_end() || as_written(function).isInvalidDecl()) {
    unit.error(Code::unsupported_type,
               unknown == function.param_end() ? function.getLocation() : (*unknown)->getBeginLoc(),
               "C# cannot pass a type of the CUDA toolkit; make it in a KB_EXPORT function");
  }
  if (function.isVariadic())
    unit.error(Code::kernel_signature, function.getLocation(), "a kernel cannot have '...'; list its parameters");
  const TemplateArgumentList* arguments = function.getTemplateSpecializationArgs();
  for (const TemplateArgument& argument : arguments ? arguments->asArray() : ArrayRef<TemplateArgument>()) {
    const TagDecl* tag = argument.getKind() == TemplateArgument::Type ? argument.getAsType()->getAsTagDecl() : nullptr;
    if (tag && (tag->getParentFunctionOrMethod() || !tag->hasNameForLinkage())) {
      unit.error(Code::unsupported_type, function.getPointOfInstantiation(),
                 "a template argument is a lambda or a local type; make it a named struct outside any function");
    }
  }
  return unit.diagnostics.error_count() == errors;
}

std::optional<Kernel> import_signature(const Unit& unit, TypeImporter& types, const FunctionDecl& function,
                                       Kernel::Kind kind) {
  if (!check_callable(unit, function)) return std::nullopt;
  bool complete = check_shape_of_function(unit, function, kind);
  const bool has_index =
      kind == Kernel::Kind::index && !function.param_empty() && as_kb(function.getParamDecl(0)->getType(), "index");
  Kernel kernel = declare(unit, function, kind);
  std::int64_t bytes = 0;
  for (const ParmVarDecl* decl : function.parameters().drop_front(has_index ? 1 : 0)) {
    std::optional<Parameter> parameter = import_parameter(unit, types, *decl, kind);
    complete = complete && parameter;
    if (!parameter) continue;
    const std::int64_t alignment = parameter->is_value() ? parameter->type.alignment : 8;
    bytes = (bytes + alignment - 1) / alignment * alignment + passed_bytes(*parameter);
    kernel.parameters.push_back(std::move(*parameter));
  }
  if (kind == Kernel::Kind::index && bytes > kParameterBytes) {
    unit.error(Code::past_limit, function.getLocation(),
               fmt::format("the parameters take {} bytes, and the limit is {}; pass large values as views", bytes,
                           kParameterBytes));
    return std::nullopt;
  }
  if (kind == Kernel::Kind::host && !function.getReturnType()->isVoidType()) {
    const std::optional<Type> result = types.import(function.getReturnType(), function.getLocation());
    complete = complete && result;
    if (result) kernel.result.emplace().type = *result;
  }
  if (!complete) return std::nullopt;
  if (kind != Kernel::Kind::index) return kernel;

  kernel.rank = rank_of(*as_kb(function.getParamDecl(0)->getType(), "index"));
  kernel.body = unit.locate(function.getBody()->getBeginLoc());
  ++kernel.body.column;
  return kernel;
}

}  // namespace kbt
