#include "analysis/cuda/global_kernels.h"

#include "analysis/cuda/texture_objects.h"
#include "analysis/recovery/recovered_types.h"
#include "analysis/signature/signature.h"
#include "analysis/source/uncertainty.h"

namespace kbt {

using namespace clang;

namespace {

std::string instance_variable(std::size_t position) { return fmt::format("kb_instance_{}", position); }

// What `instantiations` made of the name at that position; null if it is not a function here.
const FunctionDecl* named_instance(const Unit& unit, std::size_t position) {
  const auto* variable = unit.ast.getTranslationUnitDecl()
                             ->lookup(&unit.ast.Idents.get(instance_variable(position)))
                             .find_first<VarDecl>();
  const Expr* address = variable && !variable->isInvalidDecl() ? variable->getInit() : nullptr;
  const auto* name = address ? dyn_cast<DeclRefExpr>(address->IgnoreImplicit()) : nullptr;
  return name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
}

// The definition itself, or the instantiations that the source has of it.
std::vector<const FunctionDecl*> instances(const FunctionDecl& function, const Declarations& declarations) {
  const FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
  if (!generic) return {&function};
  std::vector<const FunctionDecl*> result;
  llvm::copy_if(generic->specializations(), std::back_inserter(result), [&](const FunctionDecl* instance) {
    if (may_be_guessed(*instance, declarations)) return false;
    const TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
    return kind == TSK_ExplicitInstantiationDefinition ||
           (kind == TSK_ImplicitInstantiation && instance->isReferenced());
  });
  return result;
}

// A pointer that is only read need not be downloaded. Two that are only ever subscripted by one variable may alias.
// `is_certain` is false if a compiler may see other constants or types, and so might write any pointer.
void analyze_pointers(const FunctionDecl& function, bool is_certain, Callable& kernel) {
  // Each declaration has parameters of its own, and the body names those of the definition.
  if (!function.getDefinition()) return;
  const FunctionDecl& definition = *function.getDefinition();
  struct Counts {
    int uses = 0;
    int reads = 0;
    int at_index = 0;
  };
  std::map<const ValueDecl*, Counts> counts;
  const auto named = [](const Expr* expression) -> const ValueDecl* {
    const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name ? name->getDecl() : nullptr;
  };
  const ValueDecl* index = nullptr;
  each_statement(definition.getBody(), [&](const Stmt& part) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&part)) ++counts[name->getDecl()].uses;
    const auto* load = dyn_cast<ImplicitCastExpr>(&part);
    const bool is_read = load && load->getCastKind() == CK_LValueToRValue;
    const auto* subscript = dyn_cast<ArraySubscriptExpr>(is_read ? load->getSubExpr()->IgnoreParens() : &part);
    if (!subscript || !isa_and_nonnull<ParmVarDecl>(named(subscript->getBase()))) return;
    if (!index) index = named(subscript->getIdx());
    Counts& count = counts[named(subscript->getBase())];
    is_read ? ++count.reads : count.at_index += static_cast<int>(index && named(subscript->getIdx()) == index);
  });
  for (const auto& [parameter, decl] : llvm::zip(kernel.parameters, definition.parameters())) {
    const Counts& count = counts[decl];
    if (!parameter.is_view()) continue;
    if (is_certain && count.reads == count.uses) parameter.use.written = false;
    if (count.at_index == count.uses && !decl->getType().isRestrictQualified()) parameter.use.not_elementwise.reset();
  }
}

class GlobalKernelImporter {
 public:
  explicit GlobalKernelImporter(Program& program) : program_(program), unit_(program.unit) {}

  void run() {
    each_declaration(unit_, [&](const Decl& decl) {
      const FunctionDecl* function = decl.getAsFunction();
      if (function && is_marked(*function, "kb::global") && function->doesThisDeclarationHaveABody())
        consider(*function);
    });
  }

 private:
  void consider(const FunctionDecl& function) {
    const std::vector<std::string>& names = program_.selection.kernels;
    const std::vector<const FunctionDecl*> all = instances(function, *program_.declarations);
    const std::string advice =
        fmt::format("no instantiation of '{0}' was found; write --bind '{0}<arguments>'", function.getNameAsString());
    for (std::size_t k = 0; k < names.size(); ++k) {
      const StringRef name = StringRef(names[k]).split('<').first.trim();
      if (!is_named(function, name)) continue;
      unit_.source.selected.insert(names[k]);
      const bool has_arguments = StringRef(names[k]).contains('<');
      const FunctionDecl* instance = has_arguments ? named_instance(unit_, k) : nullptr;
      if (instance) {
        import(*instance);
      } else if (has_arguments || all.empty()) {
        unit_.error(Code::no_instantiation, function.getLocation(),
                    has_arguments ? fmt::format("'{}' does not name exactly one instantiation of this kernel", names[k])
                                  : advice);
      } else {
        for (const FunctionDecl* each : all) import(*each);
      }
    }
    if (!program_.selection.all_kernels) return;
    if (all.empty()) unit_.diagnostics.warning(Code::not_bound, unit_.locate(function.getLocation()), advice);
    for (const FunctionDecl* each : all) {
      if (can_bind(*each)) import(*each);
    }
  }

  std::optional<Callable> signature(const Unit& unit, TypeImporter& types, const FunctionDecl& function) const {
    std::optional<Callable> kernel = import_signature(unit, types, function, Callable::Kind::global);
    return kernel && import_texture_objects(unit, types, *program_.declarations, function, *kernel) ? kernel
                                                                                                    : std::nullopt;
  }

  // --bind-all takes what it can.
  bool can_bind(const FunctionDecl& function) const {
    Diagnostics found;
    const Unit trial = unit_.reporting_to(found);
    TypeImporter types(trial);
    if (signature(trial, types, function)) return true;
    const std::vector<Diagnostic> reasons = found.distinct();
    const auto reason = llvm::find_if(reasons, [](const Diagnostic& each) { return each.severity == Severity::error; });
    if (reason != reasons.end() && !imported_.contains(&function)) {
      unit_.diagnostics.warning(Code::not_bound, reason->location,
                                fmt::format("'{}' is not bound: {}", function.getNameAsString(), reason->message));
    }
    return false;
  }

  void import(const FunctionDecl& function) {
    if (!imported_.insert(&function).second) return;
    std::optional<Callable> kernel = signature(unit_, program_.types, function);
    const Reached reached = program_.cuda_code.from(function);
    if (!kernel) return;
    const bool is_whole = llvm::none_of(with_dependencies({program_.declarations->of(function)}),
                                        [](const Declaration* declaration) { return declaration->has_errors; });
    for (Parameter& parameter : kernel->parameters) {
      if (!parameter.is_view()) continue;
      parameter.is_const &= !reached.drops_const;
      parameter.use.touched = true;
      parameter.use.written = !parameter.is_const || reached.const_write;
      parameter.use.needs_upload = parameter.use.not_elementwise = Note{parameter.location, "it is a pointer"};
      // Existing code counts on the alignment of cudaMalloc.
      parameter.use.alignment = is_whole ? reached.cast_alignment : kWidestLoad;
    }
    const std::optional<Uncertainty> doubt =
        is_whole ? find_uncertainty(unit_, program_.surveys, reached.functions) : std::nullopt;
    const bool is_certain = is_whole && !doubt;
    if (is_certain || (doubt && !doubt->is_in_code)) analyze_pointers(function, is_certain, *kernel);
    kernel->may_read_constants |= !is_certain;
    program_.exports.push_back({std::move(*kernel), &function});
  }

  Program& program_;
  const Unit& unit_;
  llvm::SmallPtrSet<const FunctionDecl*, 8> imported_;
};

}  // namespace

std::string instantiations(const Selection& selection) {
  std::string text;
  for (std::size_t k = 0; k < selection.kernels.size(); ++k) {
    if (StringRef(selection.kernels[k]).contains('<'))
      text += fmt::format("auto* {} = {};\n", instance_variable(k), selection.kernels[k]);
  }
  return text;
}

void import_global_kernels(Program& program) { GlobalKernelImporter(program).run(); }

}  // namespace kbt
