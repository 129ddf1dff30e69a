#include "analysis/index/prologue.h"

#include "analysis/index/roles.h"

namespace kbt {

using namespace clang;

namespace {

const CallExpr* as_opening_call(const Stmt* statement) {
  const auto* expression = dyn_cast<Expr>(statement);
  const auto* call = expression ? dyn_cast<CallExpr>(expression->IgnoreImplicit()->IgnoreParens()) : nullptr;
  return call && is_opening_function(call->getDirectCallee()) ? call : nullptr;
}

// Const locals, and declarations that do nothing at run time.
bool may_precede(const Stmt* statement) {
  const auto* declarations = dyn_cast<DeclStmt>(statement);
  if (!declarations) return isa<NullStmt>(statement);
  return llvm::all_of(declarations->decls(), [](const Decl* decl) {
    const auto* variable = dyn_cast<VarDecl>(decl);
    return !variable || variable->getType().getNonReferenceType().isConstant(variable->getASTContext());
  });
}

// The body's statements, up to the last opening call that is in its right place.
ArrayRef<Stmt*> opening_statements(const FunctionDecl& function) {
  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (!body) return {};
  const ArrayRef<Stmt*> statements(body->body_begin(), body->size());
  std::size_t count = 0;
  for (std::size_t k = 0; k < statements.size() && (as_opening_call(statements[k]) || may_precede(statements[k]));
       ++k) {
    if (as_opening_call(statements[k])) count = k + 1;
  }
  return statements.take_front(count);
}

bool gives_elements(const CXXMethodDecl& of_view) {
  return of_view.getReturnType()->isReferenceType() || of_view.getReturnType()->isPointerType();
}

// Whether the statement may get at the view's elements, and not only at its shape.
bool may_use_elements(const Stmt* statement, const ValueDecl& view) {
  if (!statement) return false;
  if (const auto* name = dyn_cast<DeclRefExpr>(statement)) return name->getDecl() == &view;
  const auto below = [&](const Stmt* part) { return may_use_elements(part, view); };
  const auto* call = dyn_cast<CXXMemberCallExpr>(statement);
  const CXXMethodDecl* method = call ? kb_method(*call, "view") : nullptr;
  const bool measures =
      method && !gives_elements(*method) && isa<DeclRefExpr>(call->getImplicitObjectArgument()->IgnoreParenImpCasts());
  return measures ? llvm::any_of(call->arguments(), below) : llvm::any_of(statement->children(), below);
}

class PrologueImporter {
 public:
  PrologueImporter(const Unit& unit, const FunctionDecl& function, Callable& kernel)
      : unit_(unit), function_(function), kernel_(kernel) {}

  void run() {
    const ArrayRef<Stmt*> statements = opening_statements(function_);
    if (statements.empty()) return;
    for (const Stmt* statement : statements) {
      const CallExpr* call = as_opening_call(statement);
      if (call && is_kb(call->getDirectCallee(), "discard")) {
        import_discard(*call);
        continue;
      }
      check_on_host(statement, function_.getParamDecl(0));
      if (call) check_unchanged(*call);
      if (call && is_kb(call->getDirectCallee(), "over")) import_over(*call);
      if (call && is_kb(call->getDirectCallee(), "require")) {
        kernel_.requirements.push_back({unit_.text(call->getArg(0)->getSourceRange()), first_parameter(call)});
      }
    }
    kernel_.has_prologue = kernel_.over || !kernel_.requirements.empty();
    kernel_.prologue_is_template = function_.isTemplateInstantiation();
    anchor(statements);
  }

 private:
  // Which of the parameters after the index this is, or -1.
  int position_of(const ValueDecl* decl) const {
    const auto* found = llvm::find(function_.parameters(), decl);
    return found == function_.param_end() ? -1 : static_cast<int>(found - function_.param_begin()) - 1;
  }

  int first_parameter(const Stmt* statement) const {
    int first = -1;
    each_statement(statement, [&](const Stmt& part) {
      const auto* reference = dyn_cast<DeclRefExpr>(&part);
      if (!reference || first >= 0) return;
      first = position_of(reference->getDecl());
      const auto* local = dyn_cast<VarDecl>(reference->getDecl());
      if (first < 0 && local && local->isLocalVarDecl() &&
          !local->getSourceRange().fullyContains(reference->getSourceRange())) {
        first = first_parameter(local->getInit());
      }
    });
    return first;
  }

  // The host has no index, and the elements may be on a GPU. Helpers that are given a view are followed.
  void check_on_host(const Stmt* statement, const ParmVarDecl* index) {
    const auto refuse = [&](const Stmt& part, StringRef what) {
      unit_.error(
          Code::opening_call_per_index, part.getBeginLoc(),
          fmt::format("{} here: kb::over, kb::require and the locals before them run once, on the host, and may "
                      "use only values and shapes",
                      what.str()));
    };
    each_statement(statement, [&](const Stmt& part) {
      const FunctionDecl* callee = nullptr;
      if (const auto* construction = dyn_cast<CXXConstructExpr>(&part)) callee = construction->getConstructor();
      if (const auto* call = dyn_cast<CallExpr>(&part)) callee = call->getDirectCallee();
      if (const auto* reference = dyn_cast<DeclRefExpr>(&part)) {
        if (reference->getDecl() == index) refuse(part, "the index cannot be used");
        const auto* named = dyn_cast<FunctionDecl>(reference->getDecl());
        if (named && !isa<CXXMethodDecl>(named)) callee = named;
      }
      if (uses_texels(part)) refuse(part, "a texture's texels cannot be used");
      if (!callee) return;
      const auto* method = dyn_cast<CXXMethodDecl>(callee);
      if (method && is_kb(method->getParent(), "view")) {
        if (gives_elements(*method)) refuse(part, "a view's elements cannot be used");
      } else if (!unit_.is_ours(*callee) && checked_.insert(callee->getCanonicalDecl()).second) {
        for (const Stmt* code : code_of(*callee)) check_on_host(code, nullptr);
      }
    });
  }

  // An opening call must not change a variable, because the body would not see the change.
  void check_unchanged(const CallExpr& call) const {
    each_statement(&call, [&](const Stmt& part) {
      const auto* binary = dyn_cast<BinaryOperator>(&part);
      const auto* unary = dyn_cast<UnaryOperator>(&part);
      if ((binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp())) {
        unit_.error(Code::bad_opening_call, cast<Expr>(part).getExprLoc(),
                    "kb::over and kb::require run apart from the body, so they cannot change a variable");
      }
    });
  }

  void import_over(const CallExpr& call) {
    const auto* shape = as_kb(call.getArg(0)->getType(), "shape");
    const int rank = shape ? rank_of(*shape) : static_cast<int>(call.getNumArgs());
    if (kernel_.over)
      unit_.error(Code::bad_opening_call, call.getBeginLoc(), "a kernel has one range; remove this second kb::over");
    if (rank != kernel_.rank) {
      unit_.error(
          Code::bad_opening_call, call.getBeginLoc(),
          fmt::format("kb::over has {} extent{}, but the index has rank {}", rank, rank == 1 ? "" : "s", kernel_.rank));
    }
    kernel_.over = unit_.text({call.getArg(0)->getBeginLoc(), call.getArg(call.getNumArgs() - 1)->getEndLoc()});
  }

  void import_discard(const CallExpr& call) {
    const auto* reference = dyn_cast<DeclRefExpr>(call.getArg(0)->IgnoreParenImpCasts());
    const int position = reference ? position_of(reference->getDecl()) : -1;
    if (position < 0 || kernel_.parameters[position].is_const) {
      unit_.error(Code::bad_opening_call, call.getArg(0)->getBeginLoc(),
                  "kb::discard takes a writable view parameter, by its name");
      return;
    }
    kernel_.parameters[position].use.discarded = true;
  }

  void anchor(ArrayRef<Stmt*> statements) {
    const FunctionDecl& written = as_written(function_);
    const std::optional<Anchor> whole = unit_.anchor(written.getBody()->getSourceRange());
    bool editable = whole.has_value();
    const auto span = [&](SourceRange range) {
      const std::optional<Anchor> found = unit_.anchor(range);
      editable = editable && found && found->file == whole->file;
      return found ? found->span : Span{};
    };

    edit::Prologue prologue;
    std::vector<Span> calls;
    const FunctionTypeLoc type = written.getFunctionTypeLoc();
    prologue.parameters = span(type ? type.getParensRange() : SourceRange());
    if (const FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate()) {
      // The first declaration has the default arguments, but this one has the names that the body uses.
      const TemplateParameterList& list = *generic->getTemplateParameters();
      if (list.getTemplateLoc().isValid()) prologue.template_header = span(list.getSourceRange());
    }
    for (const DeclContext* context = written.getDeclContext();
         !context->getRedeclContext()->Equals(written.getLexicalDeclContext()->getRedeclContext());
         context = context->getParent()) {
      if (const auto* space = dyn_cast<NamespaceDecl>(context))
        prologue.namespaces.insert(prologue.namespaces.begin(), space->getNameAsString());
    }
    for (const Stmt* statement : statements) {
      if (isa<NullStmt>(statement)) continue;
      prologue.statements.push_back(span(statement->getSourceRange()));
      if (as_opening_call(statement)) calls.push_back(prologue.statements.back());
    }
    if (!editable || !whole) {
      unit_.error(
          Code::inside_macro, statements.back()->getBeginLoc(),
          "kb::over, kb::require and kb::discard must be moved out of the kernel, which cannot be done inside a "
          "macro; write the kernel as a template, or make the macro a single call");
      return;
    }
    for (const Span call : calls) whole->file->add(call, edit::OpeningCall());
    prologue.kernel = kernel_.name;
    if (kernel_.has_prologue && unit_.side != Side::gpu) whole->add_after(std::move(prologue));
  }

  const Unit& unit_;
  const FunctionDecl& function_;
  Callable& kernel_;
  llvm::SmallPtrSet<const FunctionDecl*, 8> checked_;
};

}  // namespace

bool is_opening_function(const FunctionDecl* function) {
  // Ours are in the back end's inline namespace. An overload that the user adds to kb is not.
  if (!function || !function->getDeclContext()->isInlineNamespace()) return false;
  return is_kb(function, "over") || is_kb(function, "require") || is_kb(function, "discard");
}

std::vector<const Stmt*> opening_calls(const FunctionDecl& function) {
  std::vector<const Stmt*> calls;
  llvm::copy_if(opening_statements(function), std::back_inserter(calls), as_opening_call);
  return calls;
}

bool starts_by_discarding(const FunctionDecl& function, const ParmVarDecl& view) {
  for (const Stmt* statement : opening_statements(function)) {
    const CallExpr* call = as_opening_call(statement);
    const bool discards = call && is_kb(call->getDirectCallee(), "discard");
    const auto* name = discards ? dyn_cast<DeclRefExpr>(call->getArg(0)->IgnoreParenImpCasts()) : nullptr;
    if (name && name->getDecl() == &view) return true;
    if (may_use_elements(statement, view)) return false;
  }
  return false;
}

void import_prologue(const Unit& unit, const FunctionDecl& function, Callable& kernel) {
  PrologueImporter(unit, function, kernel).run();
}

}  // namespace kbt
