#include "analysis/index/index_kernels.h"

#include "analysis/index/access.h"
#include "analysis/index/prologue.h"
#include "analysis/signature/signature.h"
#include "analysis/source/uncertainty.h"

namespace kbt {

using namespace clang;

namespace {

class IndexKernelImporter {
 public:
  explicit IndexKernelImporter(Program& program) : program_(program), unit_(program.unit) {}

  void run() {
    search(*unit_.ast.getTranslationUnitDecl());
    // nvcc compiles these for the device whether a kernel calls them or not.
    if (program_.declarations) return;
    for (const FunctionDecl* function : device_functions_) program_.index_code.from(*function);
  }

 private:
  void search(const DeclContext& context) {
    for (const Decl* decl : unit_.members(context)) {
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
    if (!is_marked(function, "kb::kernel")) {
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
      for (const FunctionDecl* each : explicit_instances(unit_, function)) import(*each);
    }
  }

  // Whether all of the kernel's code was parsed. It must be, because the CPU has to run it.
  bool is_readable(const FunctionDecl& function) const {
    if (!program_.declarations) return true;
    for (const Declaration* declaration : with_dependencies({program_.declarations->of(function)})) {
      if (!declaration->not_compiled) continue;
      unit_.diagnostics
          .error(
              Code::unsupported_construct, declaration->not_compiled->location,
              declaration->not_compiled->message + ", and an index kernel runs on the CPU too; use a __global__ kernel")
          .note(unit_.locate(function.getLocation()), "this kernel needs it");
      return false;
    }
    return true;
  }

  void import(const FunctionDecl& function) {
    if (!is_readable(function)) return;
    std::optional<Callable> kernel = import_signature(unit_, program_.types, function, Callable::Kind::index);
    const Reached reached = program_.index_code.from(function);
    if (!kernel) return;
    import_prologue(unit_, function, *kernel);
    kernel->has_loop = reached.loop;
    kernel->may_use_local_array = reached.local_array;
    kernel->prints = reached.prints;
    analyze_access(unit_, function, reached, *kernel);
    if (reached.const_write) assume_the_worst(*kernel, *reached.const_write, InPlace::as_read);
    if (reached.drops_const) assume_the_worst(*kernel, *reached.drops_const, InPlace::refused);
    if (const std::optional<Uncertainty> doubt = find_uncertainty(unit_, program_.surveys, reached.functions))
      assume_the_worst(*kernel, doubt->why, doubt->is_in_code ? InPlace::refused : InPlace::as_read);
    program_.exports.push_back({std::move(*kernel), &function});
  }

  Program& program_;
  const Unit& unit_;
  std::vector<const FunctionDecl*> device_functions_;
};

}  // namespace

void import_index_kernels(Program& program) { IndexKernelImporter(program).run(); }

}  // namespace kbt
