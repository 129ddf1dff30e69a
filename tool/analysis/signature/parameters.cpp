#include "analysis/signature/parameters.h"

#include <cmath>

#include "analysis/signature/spelling.h"
#include "parse/parse.h"

namespace kbt {

using namespace clang;

namespace {

using Form = Parameter::Form;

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

Form form_of(QualType type) {
  for (const Form form : {Form::bins, Form::sum, Form::minimum, Form::maximum, Form::arg_minimum, Form::arg_maximum}) {
    Parameter named;
    named.form = form;
    if (as_kb(type, form_name(named))) return form;
  }
  return Form::plain;
}

// The kb::indexed<T> of a kb::arg_minimum<T> or a kb::arg_maximum<T>.
QualType indexed_result(const Unit& unit, const ParmVarDecl& decl) {
  const QualType reducer = decl.getType().getNonReferenceType();
  complete_type(unit.sema, reducer, decl.getLocation());
  const CXXRecordDecl* base = reducer->getAsCXXRecordDecl()->bases_begin()->getType()->getAsCXXRecordDecl();
  return base->lookup(&unit.ast.Idents.get("value_type")).find_first<TypedefNameDecl>()->getUnderlyingType();
}

bool import_bins(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl, Callable::Kind kind,
                 Parameter& parameter) {
  if (kind != Callable::Kind::index) {
    unit.error(
        Code::unsupported_type, decl.getLocation(),
        "only a KB_KERNEL can have kb::bins; a KB_EXPORT function takes a kb::view, and passes it to kb::launch");
    return false;
  }
  const QualType number = written_argument(unit.ast, decl.getType().getNonReferenceType());
  const std::optional<Type> type = types.import(number, decl.getLocation());
  if (!type) return false;
  parameter.type = *type;
  parameter.rank = 1;
  parameter.use.touched = parameter.use.written = true;
  parameter.use.not_elementwise = parameter.use.needs_upload = Note{parameter.location, "bins are added to"};
  if (number->isArithmeticType() && !number->isEnumeralType() && !number.isConstQualified() && type->size >= 4)
    return true;
  unit.error(
      Code::unsupported_type, decl.getLocation(),
      "bins hold integers of 32 or 64 bits, floats or doubles; give each component of a vector a bin of its own");
  return false;
}

bool import_reducer(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl, Callable::Kind kind,
                    Parameter& parameter) {
  if (kind != Callable::Kind::index) {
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
  const bool is_number = type->kind == Type::Kind::scalar && type->scalar != Scalar::boolean && !is_half(type->scalar);
  if (is_number && parameter.is_arg_reducer()) {
    const std::optional<Type> indexed = types.import(indexed_result(unit, decl), decl.getLocation());
    if (!indexed) return false;
    parameter.type = *indexed;
  }
  if (is_number || (parameter.form == Form::sum && type->kind == Type::Kind::vector)) return true;
  unit.error(Code::unsupported_type, decl.getLocation(),
             "a reducer takes an integer, float or double, and a kb::sum also a vector such as float3; use one reducer "
             "for each component");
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

}  // namespace

bool is_mutable_reference(QualType type) {
  return type->isReferenceType() && (type->isRValueReferenceType() || !type->getPointeeType().isConstQualified());
}

Parameter declare(const Unit& unit, const ParmVarDecl& decl) {
  Parameter parameter;
  parameter.name = decl.getName().empty() ? fmt::format("arg{}", decl.getFunctionScopeIndex()) : decl.getNameAsString();
  parameter.location = unit.locate(decl.getLocation());
  return parameter;
}

std::optional<Parameter> import_parameter(const Unit& unit, TypeImporter& types, const ParmVarDecl& decl,
                                          Callable::Kind kind) {
  const bool is_cuda = kind == Callable::Kind::global;
  Parameter parameter = declare(unit, decl);
  parameter.form = form_of(decl.getType());
  if (parameter.is_bins())
    return import_bins(unit, types, decl, kind, parameter) ? std::optional(parameter) : std::nullopt;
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

}  // namespace kbt
