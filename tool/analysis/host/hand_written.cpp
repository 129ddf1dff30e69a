#include "analysis/host/hand_written.h"

#include "analysis/signature/parameters.h"
#include "analysis/signature/signature.h"

namespace kbt {

using namespace clang;

namespace {

// A small struct travels in registers that its fields' types choose, and the mirrors spell padding and arrays as bytes.
bool travels_alike(const TypeImporter& types, const Type& type) {
  if (type.kind != Type::Kind::record) return !is_half(type.scalar);
  std::int64_t end = 0;
  for (const Field& field : types.definition(type).fields) {
    const bool is_plain = field.offset == end && field.dimensions.empty() && travels_alike(types, field.type);
    if (field.type.scalar == Scalar::boolean || (!is_plain && type.size <= 16)) return false;
    end += field.size();
  }
  return type.alignment <= 8 && (type.size > 16 || end == type.size);
}

bool import_type(Program& program, QualType type, SourceLocation where, Parameter& parameter) {
  const Unit& unit = program.unit;
  for (; type->isPointerType() || type->isReferenceType(); ++parameter.pointers) {
    type = unit.ast.getBaseElementType(type->getPointeeType());
  }
  parameter.is_const = parameter.pointers > 0 && type.isConstQualified();
  type = type.getUnqualifiedType();
  if (parameter.pointers > 0 && !program.types.can_import(type)) {
    const TagDecl* tag = type->getAsTagDecl();
    parameter.type = tag && tag->hasNameForLinkage() ? program.types.import_opaque(*tag)
                                                     : Type{Type::Kind::untyped, Scalar::u8, 1, "void", 1, 1};
    return true;
  }
  const std::optional<Type> imported = program.types.import(type, where);
  if (!imported) return false;
  parameter.type = *imported;
  if (parameter.pointers > 0 || travels_alike(program.types, *imported)) return true;
  unit.error(Code::unsupported_type, where,
             fmt::format("C# and C++ would pass a '{}' by value in different ways; pass a pointer to it",
                         type.getAsString(unit.ast.getPrintingPolicy())));
  return false;
}

}  // namespace

bool is_hand_written(const Program& program, const FunctionDecl& function) {
  if (is_marked(function, "kb::global") || is_marked(function, "kb::kernel") || function.isTemplated()) return false;
  bool is_selected = false;
  for (const std::string& name : program.selection.functions) {
    if (!is_named(function, name)) continue;
    program.unit.source.selected.insert(name);
    is_selected = true;
  }
  const auto* visibility = function.getAttr<VisibilityAttr>();
  return is_selected || has_annotation(function, "kb::dllexport") ||
         (function.isExternC() && visibility && visibility->getVisibility() == VisibilityAttr::Default);
}

std::optional<Callable> import_hand_written(Program& program, const FunctionDecl& function) {
  const Unit& unit = program.unit;
  if (!check_callable(unit, function)) return std::nullopt;
  Callable callable = declare(unit, function, Callable::Kind::hand_written);
  callable.is_stdcall = has_annotation(function, "kb::stdcall");
  callable.is_amp = unit.source.is_amp;
  bool complete = true;
  for (const ParmVarDecl* decl : function.parameters())
    complete &= import_type(program, decl->getType(), decl->getLocation(),
                            callable.parameters.emplace_back(declare(unit, *decl)));
  if (function.getReturnType()->isReferenceType()) {
    unit.error(Code::unsupported_type, function.getLocation(), "an export cannot return a reference; return a pointer");
    return std::nullopt;
  }
  if (!function.getReturnType()->isVoidType())
    complete &= import_type(program, function.getReturnType(), function.getLocation(), callable.result.emplace());
  return complete ? std::optional(std::move(callable)) : std::nullopt;
}

}  // namespace kbt
