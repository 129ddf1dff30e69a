#include "analysis/kernels.h"

#include <clang/AST/ASTLambda.h>

#include "analysis/access.h"
#include "analysis/prologue.h"
#include "analysis/reach.h"
#include "analysis/signature.h"

namespace kbt {

using namespace clang;

namespace {

class Importer {
 public:
  Importer(const Unit& unit, const std::vector<Survey>& surveys)
      : unit_(unit), surveys_(surveys), types_(unit), reach_(unit) {}

  Reading run() {
    search(*unit_.ast.getTranslationUnitDecl());
    // nvcc compiles these for the device whether a kernel calls them or not.
    for (const FunctionDecl* function : device_functions_) reach_.from(*function);
    reach_.annotate();
    return {std::move(kernels_), types_.take_definitions()};
  }

 private:
  void search(const DeclContext& context) {
    for (const Decl* decl : context.noload_decls()) {
      if (decl->isImplicit() || !unit_.is_users(*decl)) continue;
      if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
        consider(*function);
      } else if (const auto* generic = dyn_cast<FunctionTemplateDecl>(decl)) {
        consider(*generic->getTemplatedDecl());
      } else if (const auto* record = dyn_cast<ClassTemplateDecl>(decl)) {
        search(*record->getTemplatedDecl());
      } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(decl)) {
        search(*cast<DeclContext>(decl));
      }
    }
  }

  void consider(const FunctionDecl& function) {
    const std::string name = function.getNameAsString();
    if (has_annotation(function, "kb::global")) {
      unit_.error(
          Code::block_level, function.getLocation(),
          fmt::format("'{}' is __global__, and only index kernels can be bound; write it as a KB_KERNEL", name));
      return;
    }
    const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
    if (!has_annotation(function, "kb::kernel") &&
        !(primary && has_annotation(*primary->getTemplatedDecl(), "kb::kernel"))) {
      if (has_annotation(function, "kb::device") && function.doesThisDeclarationHaveABody() &&
          !function.isTemplated()) {
        device_functions_.push_back(&function);
      }
      return;
    }
    if (function.isTemplateInstantiation()) return;
    if (isa<CXXMethodDecl>(function) || !function.getIdentifier()) {
      unit_.error(Code::kernel_signature, function.getLocation(),
                  "a kernel must be a named function outside any class; move it out");
    } else if (!function.isDefined()) {
      unit_.error(Code::undefined_function, function.getLocation(),
                  fmt::format("kernel '{}' has no definition in this source; define it here", name));
    } else if (function.isThisDeclarationADefinition()) {
      const FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
      generic ? import_instantiations(*generic) : import(function);
    }
  }

  void import_instantiations(const FunctionTemplateDecl& generic) {
    bool any = false;
    for (const FunctionDecl* instance : generic.specializations()) {
      const TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
      any |= kind == TSK_ExplicitInstantiationDefinition || kind == TSK_ExplicitSpecialization;
      if (kind == TSK_ExplicitInstantiationDefinition) import(*instance);
    }
    if (any) return;
    unit_.error(
        Code::no_instantiation, generic.getLocation(),
        fmt::format("kernel template '{0}' is never instantiated; add a line such as 'template void {0}<float>(...);' "
                    "for each type that C# should have",
                    generic.getNameAsString()));
  }

  // An #if that the compilers may resolve in another way, in or around something that the kernel runs.
  Obstacle uncertainty(const Reached& reached) const {
    Obstacle first;
    for (const FunctionDecl* function : reached.functions) {
      const std::optional<Anchor> text =
          unit_.anchor(unit_.sources().getExpansionRange(as_written(*function).getSourceRange()).getAsRange());
      if (!text) continue;
      const auto touches = [&](const Span& group) {
        return group.begin < text->span.end && text->span.begin < group.end;
      };
      if (llvm::none_of(surveys_[text->file - unit_.source.files.data()].uncertain_groups, touches)) continue;
      const Note why{
          unit_.locate(function->getLocation()),
          fmt::format("an #if in or around '{}' depends on the compiler or the platform", function->getNameAsString())};
      if (!first) first = why;
      // In any other function nvcc reports what a GPU cannot run.
      if (function->isConstexpr() && !isLambdaCallOperator(function)) {
        unit_.diagnostics.warning(
            Code::unchecked_branch, why.location,
            why.message +
                ", so its other branches are unchecked, and in a constexpr function nvcc silently "
                "drops what a GPU cannot run; remove 'constexpr', or test only __CUDA_ARCH__");
      }
    }
    return first;
  }

  void import(const FunctionDecl& function) {
    std::optional<Kernel> kernel = import_signature(unit_, types_, function);
    const Reached reached = reach_.from(function);
    if (!kernel) return;
    import_prologue(unit_, function, *kernel);
    kernel->has_loop = reached.loop;
    kernel->has_private_memory = reached.private_memory;
    kernel->prints = reached.prints;
    analyze_access(unit_, function, reached.uses_data, *kernel);
    if (reached.drops_const) assume_the_worst(*kernel, *reached.drops_const);
    if (const Obstacle why = uncertainty(reached)) assume_the_worst(*kernel, *why);
    kernels_.push_back(std::move(*kernel));
  }

  const Unit& unit_;
  const std::vector<Survey>& surveys_;
  TypeImporter types_;
  Reach reach_;
  std::vector<Kernel> kernels_;
  std::vector<const FunctionDecl*> device_functions_;
};

}  // namespace

Reading import_kernels(const Unit& unit, const std::vector<Survey>& surveys) { return Importer(unit, surveys).run(); }

}  // namespace kbt
