#include "analysis/cuda/constants.h"

#include "analysis/recovery/uses.h"
#include "analysis/signature/signature.h"

namespace kbt {

using namespace clang;

namespace {

// Whether the declaration names a __constant__ variable that can change. A __device__ one counts too, because another
// kernel may have left the address of a constant in it.
bool may_read_constants(const Declaration* declaration) {
  return llvm::any_of(declaration->references, [](const Declaration::Reference& reference) {
    const auto* variable = dyn_cast<VarDecl>(reference.decl);
    return variable && (has_annotation(*variable, "kb::constant") || has_annotation(*variable, "kb::device")) &&
           !variable->getType().isConstant(variable->getASTContext());
  });
}

// The export that sets a __constant__ variable, or nothing if C# cannot pass its type.
std::optional<Callable> setter_of(Program& program, const VarDecl& variable) {
  const Unit& unit = program.unit;
  Callable callable = declare(unit, variable, Callable::Kind::setter);
  callable.exported_name = "set_" + callable.name;
  QualType type = variable.getType();
  for (; const ConstantArrayType* array = unit.ast.getAsConstantArrayType(type); type = array->getElementType())
    callable.extents.push_back(array->getSExtSize());
  const std::optional<Type> element = callable.extents.size() <= 3 && program.types.can_import(type)
                                          ? program.types.import(type, variable.getLocation())
                                          : std::nullopt;
  if (!element) return std::nullopt;
  Parameter& value = callable.parameters.emplace_back();
  value.name = callable.extents.empty() ? "value" : "values";
  value.type = *element;
  value.rank = static_cast<int>(callable.extents.size());
  value.is_const = value.use.touched = value.is_view();
  value.location = callable.location;
  return callable;
}

// Whether the variable starts as zeros.
bool lacks_value(const VarDecl& variable) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  return !variable.hasInit() ||
         (construction && construction->getNumArgs() == 0 && construction->getConstructor()->isTrivial());
}

bool names(const Stmt& statement, const VarDecl& variable) {
  const auto* name = dyn_cast<DeclRefExpr>(&statement);
  return name && declaresSameEntity(name->getDecl(), &variable);
}

// Whether the statement loads the variable, one of its fields or one of its elements.
bool loads(const Stmt& statement, const VarDecl& variable) {
  const auto* load = dyn_cast<ImplicitCastExpr>(&statement);
  if (!load || load->getCastKind() != CK_LValueToRValue) return false;
  for (const Expr* part = load->getSubExpr()->IgnoreParens();;) {
    const auto* member = dyn_cast<MemberExpr>(part);
    const auto* element = dyn_cast<ArraySubscriptExpr>(part);
    if (member && !member->isArrow()) {
      part = member->getBase()->IgnoreParens();
    } else if (element && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()) {
      part = element->getBase()->IgnoreParenImpCasts();
    } else {
      return names(*part, variable);
    }
  }
}

// Whether `declaration` may write the variable, which `owner` declares.
bool may_set(const Declaration& declaration, const Declaration* owner, const VarDecl& variable) {
  if (!llvm::is_contained(declaration.uses, owner)) return false;
  if (declaration.has_errors || declaration.bodies.empty()) return true;
  int uses_that_are_no_loads = 0;
  for (const FunctionDecl* body : declaration.bodies) {
    each_statement(*body, [&](const Stmt& part) {
      uses_that_are_no_loads += static_cast<int>(names(part, variable)) - static_cast<int>(loads(part, variable));
    });
  }
  return uses_that_are_no_loads > 0;
}

// Whether any export, or any code that runs as the library is loaded, may write the variable.
bool can_be_set(const Program& program, const VarDecl& variable) {
  const bool is_constant = has_annotation(variable, "kb::constant");
  std::vector<Declaration*> roots = program.entry_points;
  for (const Imported& each : program.exports) {
    Declaration* declaration = program.declarations->of(*each.decl);
    if (declaration && !(is_constant && declaration->is_kernel())) roots.push_back(declaration);
  }
  for (Declaration& declaration : program.declarations->all()) {
    if (llvm::any_of(declaration.decls, has_running_initialiser)) roots.push_back(&declaration);
  }
  // Kernels cannot write a constant, so for one only host code counts.
  return llvm::any_of(with_dependencies(roots, is_constant ? Kernels::left_out : Kernels::included),
                      [&](const Declaration* declaration) {
                        return may_set(*declaration, program.declarations->of(variable), variable);
                      });
}

bool reads(const Program& program, const Imported& entry, const VarDecl& variable) {
  return llvm::any_of(with_dependencies({program.declarations->of(*entry.decl)}), [&](const Declaration* declaration) {
    return llvm::any_of(declaration->references,
                        [&](const Declaration::Reference& each) { return declaresSameEntity(each.decl, &variable); });
  });
}

// --bind-all takes what it can, so a kernel that only it asks for is left out with a warning.
void refuse_readers(Program& program, const VarDecl& variable) {
  const Unit& unit = program.unit;
  std::erase_if(program.exports, [&](const Imported& entry) {
    const Callable::Kind kind = entry.callable.kind;
    if (kind == Callable::Kind::hand_written || kind == Callable::Kind::setter || !reads(program, entry, variable))
      return false;
    const bool is_optional =
        kind == Callable::Kind::global && llvm::none_of(program.selection.kernels, [&](StringRef name) {
          return is_named(*entry.decl, name.split('<').first.trim());
        });
    const std::string message = fmt::format(
        "'{}' {}: it reads '{}', which has no value and which nothing can set; pass that data as a parameter, or set "
        "it with cudaMemcpyToSymbol in a KB_EXPORT function",
        entry.callable.name, is_optional ? "is not bound" : "cannot be exported", variable.getNameAsString());
    unit.diagnostics.add({is_optional ? Severity::warning : Severity::error,
                          is_optional ? Code::not_bound : Code::unset_variable,
                          unit.locate(variable.getLocation()),
                          message,
                          {},
                          {}});
    return true;
  });
}

bool holds_pointer(QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  const RecordDecl* record = element->getAsRecordDecl();
  return element->isPointerType() || (record && llvm::any_of(record->fields(), [](const FieldDecl* field) {
                                        return holds_pointer(field->getType());
                                      }));
}

void import_variable(Program& program, const VarDecl& variable) {
  const bool is_constant = has_annotation(variable, "kb::constant");
  if (std::optional<Callable> setter = is_constant ? setter_of(program, variable) : std::nullopt) {
    program.exports.push_back({std::move(*setter), &variable});
    return;
  }
  // Zero is a fair first value for a __device__ variable, but not for a pointer that is never set.
  const bool needs_value = is_constant || (has_annotation(variable, "kb::device") && holds_pointer(variable.getType()));
  if (needs_value && lacks_value(variable) && !can_be_set(program, variable)) {
    refuse_readers(program, variable);
  } else if (is_constant) {
    program.unit.diagnostics.warning(Code::not_bound, program.unit.locate(variable.getLocation()),
                                     fmt::format("'{}' has no setter, because C# cannot pass its type; set it with "
                                                 "cudaMemcpyToSymbol in a KB_EXPORT function",
                                                 variable.getNameAsString()));
  }
}

}  // namespace

void import_constants(Program& program) {
  std::vector<Declaration*> roots;
  for (Imported& each : program.exports) {
    if (each.callable.kind == Callable::Kind::hand_written) continue;
    roots.push_back(program.declarations->of(*each.decl));
    each.callable.may_read_constants |= each.callable.kind == Callable::Kind::host ||
                                        llvm::any_of(with_dependencies({roots.back()}), may_read_constants);
  }
  const std::vector<Declaration*> used = with_dependencies(roots);
  each_declaration(program.unit, [&](const Decl& decl) {
    const auto* variable = dyn_cast<VarDecl>(&decl);
    if (variable && !variable->isInvalidDecl() && variable->getDefinition() == variable &&
        !variable->getType().isConstant(program.unit.ast) && llvm::is_contained(used, program.declarations->of(decl))) {
      import_variable(program, *variable);
    }
  });
}

}  // namespace kbt
