#include "analysis/host/host_functions.h"

#include "analysis/host/hand_written.h"
#include "analysis/host/narrowing.h"
#include "analysis/index/prologue.h"
#include "analysis/recovery/uses.h"
#include "analysis/signature/signature.h"

namespace kbt {

using namespace clang;

namespace {

// Whether the declaration may have a static variable that the AST lacks, as it does when the type is the toolkit's.
bool may_hide_state(const Declaration& declaration) {
  const auto is_static = [](const Word& word) { return word.token->is(tok::kw_static); };
  const auto is_variable = [](const Decl* decl) { return isa<VarDecl>(decl); };
  return declaration.has_errors && !declaration.words.empty() &&
         (llvm::any_of(llvm::drop_begin(declaration.words), is_static) || llvm::any_of(declaration.decls, is_variable));
}

class HostFunctionImporter {
 public:
  explicit HostFunctionImporter(Program& program) : program_(program), unit_(program.unit) {}

  void run() {
    each_declaration(unit_, [&](const Decl& decl) {
      if (const FunctionDecl* function = decl.getAsFunction()) consider(*function);
    });
    for (Declaration& declaration : program_.declarations->all()) {
      for (const Decl* decl : declaration.decls) {
        const auto* method = dyn_cast_or_null<CXXMethodDecl>(decl->getAsFunction());
        if (method && has_annotation(*method, "kb::export"))
          unit_.error(Code::kernel_signature, method->getLocation(),
                      "an export must be outside any class; move it out");
      }
    }
  }

 private:
  void consider(const FunctionDecl& function) {
    if (isa<CXXMethodDecl>(function) || !function.getIdentifier()) return;
    const bool is_host = is_marked(function, "kb::export");
    if (!is_host && has_annotation(function, "kb::serial"))
      unit_.error(Code::kernel_signature, function.getLocation(), "KB_SERIAL goes with KB_EXPORT; add that");
    if (is_host && !function.isDefined()) {
      unit_.error(Code::undefined_function, function.getLocation(),
                  fmt::format("'{}' has no definition in this source; define it here", function.getNameAsString()));
    }
    if (!function.doesThisDeclarationHaveABody()) return;
    if (!is_host) {
      if (is_hand_written(program_, function)) import(function, import_hand_written(program_, function));
      return;
    }
    for (const FunctionDecl* each : explicit_instances(unit_, function))
      import(*each, import_signature(unit_, program_.types, *each, Callable::Kind::host));
  }

  void import(const FunctionDecl& function, std::optional<Callable> callable) {
    const std::vector<Declaration*> host = with_dependencies({program_.declarations->of(function)}, Kernels::left_out);
    std::int64_t cast_alignment = 0;
    for (const Declaration* declaration : with_dependencies(host)) {
      for (const FunctionDecl* body : declaration->bodies) {
        if (is_marked(*body, "kb::global")) program_.cuda_code.from(*body);
        each_statement(*body, [&](const Stmt& part) {
          cast_alignment = std::max(cast_alignment, added_alignment(unit_.ast, part));
        });
      }
    }
    const HostCode code(program_, function);
    if (!callable) return;
    for (const Declaration* declaration : host) take_facts(*declaration, *callable);
    for (const FunctionDecl* each : code.functions()) {
      if (callable->gpu_only || !unit_.source.is_cuda || !tests_device(*each)) continue;
      callable->gpu_only = Note{unit_.locate(each->getLocation()),
                                "this host code tests __CUDA_ARCH__, which the CPU defines throughout a CUDA source"};
    }
    if (callable->kind == Callable::Kind::host) {
      const bool is_whole = llvm::none_of(host, [](const Declaration* declaration) { return declaration->has_errors; });
      describe_views(function, *callable, check_narrowing(program_, code) && is_whole,
                     is_whole ? cast_alignment : kWidestLoad);
      for (const FunctionDecl* each : code.functions()) name_requirements(code, *each, function, *callable);
      callable->is_serial |= callable->is_stateful || is_marked(function, "kb::serial");
      // One stream also keeps the calls' work on the device from overlapping.
      callable->uses_default_stream |= callable->is_serial;
    }
    program_.exports.push_back({std::move(*callable), &function});
  }

  bool tests_device(const FunctionDecl& function) const {
    const std::optional<Anchor> text = unit_.expansion(as_written(function).getSourceRange());
    return text && encloses_any(program_.survey(*text->file).device_groups, text->span);
  }

  void take_facts(const Declaration& declaration, Callable& callable) const {
    const auto needs_gpu = [&](SourceLocation at, const std::string& what) {
      if (callable.kind == Callable::Kind::hand_written && !callable.gpu_only)
        callable.gpu_only = Note{unit_.locate(at), "a hand-written export's " + what + " is not redirected"};
    };
    callable.uses_default_stream |= declaration.not_compiled.has_value();
    callable.is_stateful |= may_hide_state(declaration);
    for (const Declaration::Launch& launch : declaration.launches) {
      needs_gpu(launch.where, "launch");
      const std::optional<Anchor> start = unit_.spelling(launch.where);
      if (start && callable.kind == Callable::Kind::host && !declaration.not_compiled)
        start->add_before(edit::RedirectedLaunch());
    }
    for (const auto& [decl, where] : declaration.references) {
      if (has_annotation(*decl, "kb::host_api")) needs_gpu(where, "use of CUDA");
      callable.uses_default_stream |= has_annotation(*decl, "kb::default_stream");
      callable.is_stateful |= is_host_state(unit_, *decl);
      callable.is_serial |= has_annotation(*decl, "kb::host_api") && decl->getName().starts_with("cudaMemcpyToSymbol");
    }
    for (const Word& word : declaration.words) {
      if (ends_process(declaration, word)) anchor_exit(word);
      if (!word.may_be("cudaDeviceReset") || word.is_member) continue;
      unit_.diagnostics.warning(Code::device_reset, unit_.locate(word.where()),
                                "cudaDeviceReset destroys kernelbind's streams and buffers too, and using them "
                                "afterwards is undefined; remove it");
    }
  }

  // Whether the word calls the C library's exit or one of its like. Beside an error, the AST may have lost the call.
  bool ends_process(const Declaration& declaration, const Word& word) const {
    constexpr StringRef kNames[] = {"exit", "abort", "quick_exit", "_Exit", "_exit"};
    const auto* function = dyn_cast_or_null<FunctionDecl>(word.decl);
    return llvm::any_of(kNames, [&](StringRef name) { return word.may_be(name); }) && !word.is_member &&
           program_.declarations->words().kind_near(*word.token, 1) == tok::l_paren &&
           (function ? function->isExternC() : !word.decl && declaration.not_compiled);
  }

  // The edit takes in the qualifier of `::exit`, `std::exit` or `::std::exit`.
  void anchor_exit(const Word& word) const {
    const Words& words = program_.declarations->words();
    const Token* first = word.token;
    if (words.kind_near(*first, -1) == tok::coloncolon) --first;
    if (first != word.token && words.kind_near(*first, -1) == tok::identifier) {
      if (!first[-1].getIdentifierInfo()->isStr("std")) return;
      first -= words.kind_near(*first, -2) == tok::coloncolon ? 2 : 1;
    }
    const SourceManager& sources = unit_.sources();
    if (const auto name =
            unit_.anchor({sources.getSpellingLoc(first->getLocation()), sources.getSpellingLoc(word.where())}))
      name->add(edit::ProcessExit());
  }

  void describe_views(const FunctionDecl& function, Callable& callable, bool extents_are_checked,
                      std::int64_t alignment) const {
    const bool samples = llvm::any_of(with_dependencies({program_.declarations->of(function)}),
                                      [](const Declaration* declaration) { return declaration->may_call("sample"); });
    for (const auto& [parameter, decl] : llvm::zip(callable.parameters, function.parameters())) {
      if (parameter.rank == 0) continue;
      ViewUse& use = parameter.use;
      use.touched = true;
      use.written = !parameter.is_const;
      use.needs_upload = use.not_elementwise = Note{parameter.location, "a host function has it"};
      use.sampled = samples && parameter.is_texture() && parameter.is_const;
      if (parameter.is_texture()) continue;
      use.needs_dense = true;
      use.is_small = !extents_are_checked;
      use.alignment = alignment;
      use.discarded = use.written && starts_by_discarding(function, *decl);
    }
  }

  static int first_parameter(const Expr& expression, const FunctionDecl& function) {
    const ParmVarDecl* found = nullptr;
    any_part(&expression, [&](const Stmt& part) {
      found = isa<DeclRefExpr>(part) ? dyn_cast<ParmVarDecl>(cast<DeclRefExpr>(part).getDecl()) : nullptr;
      if (found && found->getDeclContext() != &function) found = nullptr;
      return found != nullptr;
    });
    return found ? static_cast<int>(found->getFunctionScopeIndex()) : -1;
  }

  // Gives each kb::require its text, for the message.
  void name_requirements(const HostCode& code, const FunctionDecl& function, const FunctionDecl& root,
                         Callable& callable) const {
    code.each_statement(function, [&](const Stmt& statement) {
      const auto* call = dyn_cast<CallExpr>(&statement);
      if (!call || !is_kb(call->getDirectCallee(), "require")) return;
      const Expr& condition = *call->getArg(0);
      const Requirement requirement{unit_.text(condition.getSourceRange()), first_parameter(condition, root)};
      if (llvm::is_contained(root.getBody()->children(), call)) callable.requirements.push_back(requirement);
      // The text is edited once, whichever exports reach it, so only an export's own call can blame a parameter.
      const int blamed = is_marked(function, "kb::export") ? first_parameter(condition, function) : -1;
      if (const std::optional<Anchor> text = unit_.anchor(condition.getSourceRange())) {
        text->add(edit::RequiredCondition{requirement.text,
                                          blamed < 0 ? "" : function.getParamDecl(blamed)->getNameAsString()});
      }
    });
  }

  Program& program_;
  const Unit& unit_;
};

}  // namespace

void import_host_functions(Program& program) { HostFunctionImporter(program).run(); }

}  // namespace kbt
