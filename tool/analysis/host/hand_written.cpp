#include "analysis/host/hand_written.h"

#include "analysis/link/keys.h"
#include "analysis/signature/parameters.h"
#include "analysis/signature/signature.h"

namespace kbt {

using namespace clang;

namespace {

// Whether C# and C++ pass the type by value in the same way. The types of a small struct's fields choose its registers,
// and C# has bytes in the place of padding and arrays.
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

bool import_type(const Unit& unit, TypeImporter& types, QualType type, SourceLocation where, Parameter& parameter) {
  parameter.is_reference = type->isReferenceType() && !type.getNonReferenceType()->isArrayType();
  for (; type->isPointerType() || type->isReferenceType(); ++parameter.pointers) {
    type = unit.ast.getBaseElementType(type->getPointeeType());
  }
  parameter.is_const = parameter.pointers > 0 && type.isConstQualified();
  parameter.is_text = type->isSpecificBuiltinType(BuiltinType::Char_S);
  type = type.getUnqualifiedType();
  if (parameter.pointers > 0 && !types.can_import(type)) {
    // Its fields are not where the toolkit has them, so a struct that C# declares for it would be filled in wrongly.
    if (const RecordDecl* record = type->getAsRecordDecl();
        record && record->getDefinition() && unit.is_ours(*record) && record->getName().starts_with("cuda")) {
      unit.error(Code::unsupported_type, where,
                 fmt::format("C# cannot pass a '{}', whose layout differs from one version of CUDA to the next; copy "
                             "its fields into a struct of your own",
                             record->getNameAsString()));
      return false;
    }
    const TagDecl* tag = type->getAsTagDecl();
    parameter.type = tag && tag->hasNameForLinkage() ? types.import_opaque(*tag)
                                                     : Type{Type::Kind::untyped, Scalar::u8, 1, "void", 1, 1};
    return true;
  }
  const std::optional<Type> imported = types.import(type, where);
  if (!imported) return false;
  parameter.type = *imported;
  if (parameter.pointers > 0 || travels_alike(types, *imported)) return true;
  unit.error(Code::unsupported_type, where,
             fmt::format("C# and C++ would pass a '{}' by value in different ways; pass a pointer to it",
                         type.getAsString(unit.ast.getPrintingPolicy())));
  return false;
}

std::optional<Callback> import_prototype(const Unit& unit, TypeImporter& types, const FunctionProtoType& function,
                                         SourceLocation where) {
  Callback callback;
  bool complete = !function.isVariadic();
  for (const QualType type : function.param_types())
    complete &= import_type(unit, types, type, where, callback.parameters.emplace_back());
  if (!function.getReturnType()->isVoidType())
    complete &= import_type(unit, types, function.getReturnType(), where, callback.result.emplace_back());
  return complete ? std::optional(std::move(callback)) : std::nullopt;
}

// Null unless the parameter points to a function whose signature C# can spell. It is then a plain pointer.
std::shared_ptr<const Callback> import_callback(Program& program, const ParmVarDecl& decl) {
  const auto* function =
      decl.getType()->isPointerType() ? decl.getType()->getPointeeType()->getAs<FunctionProtoType>() : nullptr;
  Diagnostics ignored;
  const Unit trial = program.unit.reporting_to(ignored);
  TypeImporter trial_types(trial);
  if (!function || !import_prototype(trial, trial_types, *function, decl.getLocation())) return nullptr;
  Callback callback = import_prototype(program.unit, program.types, *function, decl.getLocation()).value_or(Callback());
  const auto* alias = decl.getType()->getAs<TypedefType>();
  callback.is_stdcall =
      has_annotation(decl, "kb::stdcall") || (alias && has_annotation(*alias->getDecl(), "kb::stdcall"));
  return std::make_shared<Callback>(std::move(callback));
}

// Whether the function passes a class by value. A project may export such functions for its other DLLs, but C# cannot
// call them.
bool is_only_for_cpp(const FunctionDecl& function) {
  const auto is_class = [&](QualType type) {
    return type->isRecordType() && !type.isTriviallyCopyableType(function.getASTContext());
  };
  return is_class(function.getReturnType()) ||
         llvm::any_of(function.parameters(), [&](const ParmVarDecl* each) { return is_class(each->getType()); });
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
  is_selected |= program.selection.all_c_functions && function.isExternC() && !function.isInlined() &&
                 !is_device_symbol(function) && &function != program.dll_main;
  return is_selected || has_annotation(function, "kb::dllexport") ||
         (function.isExternC() && visibility && visibility->getVisibility() == VisibilityAttr::Default);
}

std::vector<std::string> exported_names(const Program& program, const FunctionDecl& function) {
  const auto [first, last] = program.selection.aliases.equal_range(function.getNameAsString());
  if (first == last) return {function.getNameAsString()};
  const auto names = llvm::make_second_range(llvm::make_range(first, last));
  return {names.begin(), names.end()};
}

std::optional<Callable> import_hand_written(Program& program, const FunctionDecl& function,
                                            const std::string& exported_name) {
  const Unit& unit = program.unit;
  if (!check_callable(unit, function)) return std::nullopt;
  if (is_only_for_cpp(function)) {
    unit.diagnostics.warning(Code::not_bound, unit.locate(function.getLocation()),
                             fmt::format("'{}' is not exported, because only C++ can pass its classes by value; pass "
                                         "pointers to them",
                                         function.getNameAsString()));
    return std::nullopt;
  }
  Callable callable = declare(unit, function, Callable::Kind::hand_written);
  callable.is_stdcall = has_annotation(function, "kb::stdcall");
  callable.exported_name = exported_name;
  bool complete = true;
  for (const ParmVarDecl* decl : function.parameters()) {
    Parameter& parameter = callable.parameters.emplace_back(declare(unit, *decl));
    complete &= import_type(unit, program.types, decl->getType(), decl->getLocation(), parameter);
    parameter.callback = import_callback(program, *decl);
  }
  if (function.getReturnType()->isReferenceType()) {
    unit.error(Code::unsupported_type, function.getLocation(), "an export cannot return a reference; return a pointer");
    return std::nullopt;
  }
  if (!function.getReturnType()->isVoidType())
    complete &=
        import_type(unit, program.types, function.getReturnType(), function.getLocation(), callable.result.emplace());
  return complete ? std::optional(std::move(callable)) : std::nullopt;
}

}  // namespace kbt
