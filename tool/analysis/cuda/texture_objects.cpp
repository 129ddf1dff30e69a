#include "analysis/cuda/texture_objects.h"

#include "analysis/source/flows.h"

namespace kbt {

using namespace clang;

namespace {

// Which parameters each variable, field and function may hold, whatever the order of the statements.
class ObjectFlow {
 public:
  ObjectFlow(const Unit& unit, const FunctionDecl& root, const Callable& kernel) : unit_(unit) {
    const FunctionDecl& definition = root.getDefinition() ? *root.getDefinition() : root;
    for (const auto& [k, parameter] : llvm::enumerate(kernel.parameters)) {
      if (parameter.is_texture()) holders_[definition.getParamDecl(k)] = std::uint64_t{1} << k;
    }
    functions_.insert(&root);
    while (std::exchange(has_changed_, false)) {
      // NOLINTNEXTLINE(modernize-loop-convert): it grows.
      for (std::size_t k = 0; k < functions_.size(); ++k) search(*functions_[k]);
    }
  }

  // The calls of texture and surface functions.
  const llvm::SetVector<const CallExpr*>& calls() const { return calls_; }

  // The parameters whose objects the statement may give. Bit k is for parameter k.
  std::uint64_t in(const Stmt* statement) const {
    std::uint64_t found = 0;
    each_statement(statement, [&](const Stmt& part) { found |= holders_.lookup(named_holder(part)); });
    return found;
  }

 private:
  // The holder's type if it can hold an object, and otherwise null.
  static QualType held_type(const Decl* holder) {
    const auto* value = dyn_cast_or_null<ValueDecl>(holder);
    if (!value) return {};
    const QualType type = value->getAsFunction() ? value->getAsFunction()->getReturnType() : value->getType();
    const clang::Type* held = type.getNonReferenceType()->getPointeeOrArrayElementType();
    return held->isSpecificBuiltinType(BuiltinType::ULongLong) ? type : QualType();
  }

  void add(std::uint64_t parameters, const Decl* holder) {
    if (held_type(holder).isNull()) return;
    std::uint64_t& held = holders_[holder->getCanonicalDecl()];
    has_changed_ |= (parameters & ~held) != 0;
    held |= parameters;
  }

  void add_to_all(std::uint64_t parameters, const Expr* holders) {
    each_statement(holders, [&](const Stmt& part) { add(parameters, named_holder(part)); });
  }

  void flow(const Expr* from, const Decl* to) {
    const QualType type = held_type(to);
    if (type.isNull() || (isa<ParmVarDecl>(to) && unit_.is_ours(*to))) return;
    add(in(from), to);
    if (!written_through(type).isNull()) add_to_all(holders_.lookup(to->getCanonicalDecl()), from);
  }

  // Follows a call such as one of memcpy, which may copy any of its arguments into any other.
  void mix(const CallExpr& call) {
    for (const Expr* argument : call.arguments()) {
      if (argument->getType()->isVoidPointerType() && !written_through(argument->getType()).isNull())
        add_to_all(in(&call), argument);
    }
  }

  void search(const FunctionDecl& function) {
    const auto follow = [&](const Expr* from, const Decl* to) { flow(from, to); };
    each_member_flow(function, follow);
    each_statement(function, [&](const Stmt& statement) {
      each_flow(function, statement, follow);
      if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) {
        reach(construction->getConstructor());
      } else if (const auto* call = dyn_cast<CallExpr>(&statement); call && call->getDirectCallee()) {
        if (has_annotation(*call->getDirectCallee(), "kb::texture_function")) calls_.insert(call);
        mix(*call);
        reach(call->getDirectCallee());
      } else {
        reach(dyn_cast_or_null<FunctionDecl>(named_holder(statement)));  // Its address may be kept.
      }
    });
  }

  void reach(const FunctionDecl* function) {
    const FunctionDecl* definition = function ? function->getDefinition() : nullptr;
    if (definition && !unit_.is_ours(*definition)) functions_.insert(definition);
  }

  const Unit& unit_;
  llvm::DenseMap<const Decl*, std::uint64_t> holders_;
  llvm::SetVector<const FunctionDecl*> functions_;
  llvm::SetVector<const CallExpr*> calls_;
  bool has_changed_ = true;
};

const Expr* object_of(const CallExpr& call) {
  return call.getArg(call.getDirectCallee()->getParamDecl(0)->getName() == "object" ? 0 : 1);
}

// Returns why the parameter cannot be used this way too, if there is a reason.
const char* add_use(Parameter& parameter, StringRef function, const Type& type) {
  const bool is_surface = function.starts_with("surf");
  const bool is_fetch = function.ends_with("fetch");
  const int rank = function[is_surface ? 4 : 3] - '0';
  ViewUse& use = parameter.use;
  if (is_surface != (parameter.form == Parameter::Form::surface_object)) return "as a texture and as a surface";
  if (use.touched && parameter.rank != rank) return "with two ranks";
  if (use.touched && use.fetched != is_fetch) return "by tex1Dfetch and by tex1D";
  if (use.touched && is_surface && parameter.type.size != type.size) return "with texels of two sizes";
  if (use.touched && !is_surface && (parameter.type.scalar == Scalar::f32) != (type.scalar == Scalar::f32))
    return "for integers and for floats";
  if (!use.touched || type.components > parameter.type.components) parameter.type = type;
  parameter.rank = rank;
  use.touched = true;
  use.written |= function.ends_with("write");
  use.fetched = is_fetch;
  use.sampled = !is_surface && !is_fetch;
  use.not_elementwise = Note{parameter.location, "it is a texture object"};
  return nullptr;
}

}  // namespace

bool import_texture_objects(const Unit& unit, TypeImporter& types, const Declarations& declarations,
                            const FunctionDecl& function, Callable& kernel) {
  const int errors = unit.diagnostics.error_count();
  const bool has_objects = llvm::any_of(kernel.parameters, [](const Parameter& each) { return each.is_texture(); });
  for (const Declaration* declaration : with_dependencies({declarations.of(function)})) {
    if (!has_objects || !declaration->has_errors || !declaration->not_compiled) continue;
    unit.diagnostics.error(Code::unsupported_type, declaration->not_compiled->location,
                           declaration->not_compiled->message +
                               ", so the kernel's use of its textures is unknown; make "
                               "the texture objects in a KB_EXPORT function");
    return false;
  }

  const ObjectFlow objects(unit, function, kernel);
  for (const CallExpr* call : objects.calls()) {
    const FunctionDecl& callee = *call->getDirectCallee();
    const std::uint64_t sources = objects.in(object_of(*call));
    if (sources == 0 && has_objects) {
      unit.error(Code::unsupported_type, call->getExprLoc(),
                 "this object cannot be traced to a parameter of the kernel; pass it on in plain variables, fields and "
                 "parameters");
    } else if (sources == 0 && !kernel.gpu_only) {
      kernel.gpu_only = Note{unit.locate(call->getExprLoc()), "this object is not a parameter of the kernel"};
    }
    const std::optional<Type> type = types.import(callee.getTemplateSpecializationArgs()->get(0).getAsType(), {});
    for (const auto& [k, parameter] : llvm::enumerate(kernel.parameters)) {
      const char* how = type && (sources >> k & 1) != 0 ? add_use(parameter, callee.getName(), *type) : nullptr;
      if (!how) continue;
      unit.error(Code::unsupported_type, call->getExprLoc(),
                 fmt::format("'{}' is used {}, which no one object allows; give the kernel a parameter for each",
                             parameter.name, how));
    }
  }
  return unit.diagnostics.error_count() == errors;
}

}  // namespace kbt
