#include "analysis/signature/signature.h"

#include "analysis/recovery/recovered_types.h"
#include "analysis/signature/parameters.h"
#include "analysis/signature/spelling.h"
#include "parse/parse.h"

namespace kbt {

using namespace clang;

namespace {

constexpr unsigned kMostParameters = 64;        // KB_MAX_PARAMETERS
constexpr std::int64_t kParameterBytes = 4000;  // What every GPU takes, less the launch's own.

// The bytes that the parameter takes in a launch: the size of its operand in abi.h.
std::int64_t passed_bytes(const Parameter& parameter) {
  if (parameter.is_arg_reducer()) return 48;
  if (parameter.is_reducer() || parameter.is_bins()) return 32;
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

bool check_shape_of_function(const Unit& unit, const FunctionDecl& function, Callable::Kind kind) {
  const int errors = unit.diagnostics.error_count();
  const SourceLocation at = function.getLocation();
  if (kind != Callable::Kind::host && !function.getReturnType()->isVoidType()) {
    unit.error(Code::kernel_signature, at, "a kernel must return void; write its results to a view");
  }
  if (kind == Callable::Kind::index) check_index_kernel(unit, function);
  if (function.getNumParams() > kMostParameters + (kind == Callable::Kind::index ? 1 : 0)) {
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

Callable declare(const Unit& unit, const NamedDecl& decl, Callable::Kind kind) {
  const auto* function = dyn_cast<FunctionDecl>(&decl);
  const NamedDecl& written = function ? as_written(*function) : decl;
  Callable callable;
  callable.kind = kind;
  callable.name = callable.exported_name = decl.getNameAsString();
  callable.scope = spell_scope(unit.ast, decl.getDeclContext());
  callable.doc = unit.doc(written);
  callable.is_from_csharp = has_annotation(written, "kb::csharp");
  const bool is_explicit = function && function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
  callable.location = unit.locate(is_explicit ? function->getPointOfInstantiation() : written.getLocation());
  if (const std::optional<Anchor> name = unit.anchor(unit.sources().getExpansionLoc(written.getLocation())))
    callable.definition = fmt::format("{}:{}", name->file->path, name->span.begin);
  if (!function || as_written(*function).isInvalidDecl()) return callable;

  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs()) {
    callable.template_arguments = spell(unit.ast, arguments->asArray());
    if (kind != Callable::Kind::index) callable.exported_name = name_with_arguments(unit, *function);
  }
  if (is_overloaded(*function)) {
    std::vector<std::string> types;
    for (const ParmVarDecl* each : function->parameters())
      types.push_back(spell(unit.ast, each->getType().getLocalUnqualifiedType()));
    callable.pointer_type =
        fmt::format("{} (*)({})", spell(unit.ast, function->getReturnType()), llvm::join(types, ", "));
  }
  return callable;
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

std::optional<Callable> import_signature(const Unit& unit, TypeImporter& types, const FunctionDecl& function,
                                         Callable::Kind kind) {
  if (!check_callable(unit, function)) return std::nullopt;
  bool complete = check_shape_of_function(unit, function, kind);
  const bool has_index =
      kind == Callable::Kind::index && !function.param_empty() && as_kb(function.getParamDecl(0)->getType(), "index");
  Callable callable = declare(unit, function, kind);
  std::int64_t bytes = 0;
  for (const ParmVarDecl* decl : function.parameters().drop_front(has_index ? 1 : 0)) {
    std::optional<Parameter> parameter = import_parameter(unit, types, *decl, kind);
    complete = complete && parameter;
    if (!parameter) continue;
    const std::int64_t alignment = parameter->is_value() ? parameter->type.alignment : 8;
    bytes = (bytes + alignment - 1) / alignment * alignment + passed_bytes(*parameter);
    callable.parameters.push_back(std::move(*parameter));
  }
  if (kind == Callable::Kind::index && bytes > kParameterBytes) {
    unit.error(Code::past_limit, function.getLocation(),
               fmt::format("the parameters take {} bytes, and the limit is {}; pass large values as views", bytes,
                           kParameterBytes));
    return std::nullopt;
  }
  if (kind == Callable::Kind::host && !function.getReturnType()->isVoidType()) {
    const std::optional<Type> result = types.import(function.getReturnType(), function.getLocation());
    complete = complete && result;
    if (result) callable.result.emplace().type = *result;
  }
  if (!complete) return std::nullopt;
  if (kind != Callable::Kind::index) return callable;

  callable.rank = rank_of(*as_kb(function.getParamDecl(0)->getType(), "index"));
  callable.body = unit.locate(function.getBody()->getBeginLoc());
  ++callable.body.column;
  return callable;
}

}  // namespace kbt
