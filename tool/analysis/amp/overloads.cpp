#include "analysis/amp/overloads.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/amp/amp.h"
#include "analysis/signature/spelling.h"

namespace kbt {

using namespace clang;

namespace {

// A call of a function, a method, an operator or a constructor.
struct Call {
  const FunctionDecl* caller;
  const FunctionDecl* callee;
  SourceLocation where;
  Expr* object;                    // Null unless the callee is a method.
  llvm::SmallVector<Expr*> given;  // The arguments as they are written, before any conversion.
  const DeclRefExpr* name;         // Null unless the callee is a free function that the call names.
};

llvm::SmallVector<Expr*> as_given(ArrayRef<const Expr*> arguments) {
  llvm::SmallVector<Expr*> given;
  for (const Expr* argument : arguments) {
    if (!isa<CXXDefaultArgExpr>(argument)) given.push_back(const_cast<Expr*>(argument->IgnoreUnlessSpelledInSource()));
  }
  return given;
}

class CallFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  CallFinder() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl* decl) override {
    const llvm::SaveAndRestore inside(caller_,
                                      isa_and_nonnull<FunctionDecl>(decl) ? cast<FunctionDecl>(decl) : caller_);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  // A lambda without a restrict has that of the function around it.
  bool TraverseLambdaExpr(const LambdaExpr* lambda) override {
    const FunctionDecl* body = lambda->getCallOperator();
    for (const Expr* value : lambda->capture_inits()) TraverseStmt(value);
    const llvm::SaveAndRestore inside(caller_, runs_on_accelerator(*body) ? body : caller_);
    if (const FunctionTemplateDecl* generic = body->getDescribedFunctionTemplate()) {
      for (const FunctionDecl* instance : generic->specializations()) TraverseStmt(instance->getBody());
    }
    return TraverseStmt(lambda->getBody());
  }

  bool VisitCallExpr(const CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!caller_ || !callee || call->isInstantiationDependent()) return true;
    Call found{caller_, callee, call->getExprLoc(), nullptr, as_given({call->getArgs(), call->getNumArgs()}), nullptr};
    if (const auto* member = dyn_cast<CXXMemberCallExpr>(call)) {
      found.object = member->getImplicitObjectArgument()->IgnoreImpCasts();
    } else if (!isa<CXXOperatorCallExpr>(call)) {
      found.name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    } else if (isa<CXXMethodDecl>(callee)) {
      found.object = found.given.front();
      found.given.erase(found.given.begin());
    }
    calls.push_back(found);
    return true;
  }

  bool VisitCXXConstructExpr(const CXXConstructExpr* call) override {
    if (caller_ && call->getParenOrBraceRange().isValid() && !call->isInstantiationDependent()) {
      calls.push_back({caller_, call->getConstructor(), call->getLocation(), nullptr,
                       as_given({call->getArgs(), call->getNumArgs()}), nullptr});
    }
    return true;
  }

  std::vector<Call> calls;

 private:
  const FunctionDecl* caller_ = nullptr;
};

enum class Place { host, accelerator };

// Our headers' functions run on either side. So do those that the compiler writes.
bool can_run(const Unit& unit, const FunctionDecl& function, Place place) {
  if (place == Place::host) return !runs_only_on_accelerator(function);
  return runs_on_accelerator(function) || unit.is_ours(as_written(function)) || function.isImplicit();
}

// The functions of the callee's name in its own scope, and in the nearest namespace around the call that has any.
llvm::SetVector<NamedDecl*> overloads(const Unit& unit, const Call& call) {
  const DeclarationName name = call.callee->getDeclName();
  llvm::SetVector<NamedDecl*> found(llvm::from_range, call.callee->getDeclContext()->getRedeclContext()->lookup(name));
  const bool is_unqualified = call.name && !call.name->hasQualifier() && !isa<CXXMethodDecl>(call.callee);
  for (const DeclContext* outer = is_unqualified ? call.caller : nullptr; outer; outer = outer->getParent()) {
    if (!outer->isFileContext()) continue;
    const std::size_t known = found.size();
    found.insert_range(outer->lookup(name));
    for (const UsingDirectiveDecl* directive : outer->using_directives())
      found.insert_range(directive->getNominatedNamespace()->lookup(name));
    if (found.size() > known || !outer->lookup(name).empty()) break;
  }
  found.remove_if([&](const NamedDecl* each) {
    // The body of a method sees all of its class, and a template's what comes before its instantiation.
    const bool is_visible =
        each->isCXXClassMember() || call.caller->isTemplateInstantiation() ||
        unit.sources().isBeforeInTranslationUnit(each->getCanonicalDecl()->getLocation(), call.where);
    return !each->getUnderlyingDecl()->getAsFunction() || !is_visible;
  });
  return found;
}

// The overload that C++ AMP would choose there. Clang's choice stands if it can run there, or if no other can.
const FunctionDecl* choice(const Unit& unit, const Call& call, Place place) {
  if (can_run(unit, *call.callee, place)) return call.callee;
  UnresolvedSet<8> candidates;
  bool has_users = false;
  for (NamedDecl* each : overloads(unit, call)) {
    const FunctionDecl& function = *each->getUnderlyingDecl()->getAsFunction();
    if (!can_run(unit, function, place)) continue;
    candidates.addDecl(each, each->getAccess());
    has_users |= unit.is_users(function);
  }
  if (!has_users && !unit.is_users(as_written(*call.callee))) return call.callee;

  llvm::SmallVector<Expr*> arguments = call.given;
  if (isa<CXXMethodDecl>(call.callee) && !isa<CXXConstructorDecl>(call.callee))
    arguments.insert(arguments.begin(), call.object);
  TemplateArgumentListInfo written;
  const bool has_written = call.name && call.name->hasExplicitTemplateArgs();
  if (has_written) call.name->copyTemplateArgumentsInto(written);
  OverloadCandidateSet set(call.where, OverloadCandidateSet::CSK_Normal);
  if (isa<CXXConstructorDecl>(call.callee)) {
    for (auto each = candidates.begin(); each != candidates.end(); ++each) {
      if (auto* generic = dyn_cast<FunctionTemplateDecl>(each->getUnderlyingDecl())) {
        unit.sema.AddTemplateOverloadCandidate(generic, each.getPair(), nullptr, arguments, set);
      } else {
        unit.sema.AddOverloadCandidate(each->getUnderlyingDecl()->getAsFunction(), each.getPair(), arguments, set);
      }
    }
  } else {
    unit.sema.AddFunctionCandidates(candidates, arguments, set, has_written ? &written : nullptr, false, false,
                                    /*FirstArgumentIsBase=*/isa<CXXMethodDecl>(call.callee));
  }
  OverloadCandidateSet::iterator best;
  return set.BestViableFunction(unit.sema, call.where, best) == OR_Success ? best->Function : call.callee;
}

// All that one place in the text stands for: in a template, or in a function for both sides, that is several calls.
struct Site {
  Call call;
  llvm::SetVector<const FunctionDecl*> wanted;
  bool is_wrong = false;
};

std::vector<Site> wrong_sites(const Unit& unit) {
  CallFinder finder;
  each_declaration(unit, [&](const Decl& decl) { finder.TraverseDecl(&decl); });
  std::map<std::pair<SourceLocation, DeclarationName>, Site> sites;
  for (const Call& call : finder.calls) {
    const FunctionDecl& caller = *call.caller;
    // These follow CUDA's rules, which have no overloading by side.
    if (is_marked(caller, "kb::kernel") || is_marked(caller, "kb::global") || is_marked(caller, "kb::device")) continue;
    const std::pair key(unit.sources().getSpellingLoc(call.where), call.callee->getDeclName());
    for (const Place place : {Place::host, Place::accelerator}) {
      if (place == Place::host ? runs_only_on_accelerator(caller) : !runs_on_accelerator(caller)) continue;
      Site& site = sites.try_emplace(key, Site{call, {}}).first->second;
      const FunctionDecl* wanted = choice(unit, call, place)->getCanonicalDecl();
      site.wanted.insert(wanted);
      if (wanted != call.callee->getCanonicalDecl() && !std::exchange(site.is_wrong, true)) site.call = call;
    }
  }
  std::vector<Site> wrong;
  llvm::copy_if(llvm::make_second_range(sites), std::back_inserter(wrong), std::mem_fn(&Site::is_wrong));
  return wrong;
}

// Arguments of exactly the parameters' types choose a function, and template arguments rule out all but templates.
void steer(const Unit& unit, const Call& call, const FunctionDecl& wanted, Repairs& repairs) {
  const std::optional<Anchor> name = call.name ? unit.anchor(call.name->getLocation()) : std::nullopt;
  if (name && wanted.getPrimaryTemplate() && !call.name->hasExplicitTemplateArgs()) {
    repairs[name->file].insert({point(name->span.end), Repair::Kind::template_arguments,
                                spell(unit.ast, wanted.getTemplateSpecializationArgs()->asArray())});
  }
  for (const auto& [argument, parameter] : llvm::zip(call.given, wanted.parameters())) {
    const QualType type = parameter->getType();
    const std::optional<Anchor> text = unit.anchor(argument->getSourceRange());
    if (text && !isa<InitListExpr>(argument) &&
        !unit.ast.hasSameUnqualifiedType(argument->getType(), type.getNonReferenceType())) {
      repairs[text->file].insert({text->span, Repair::Kind::converted_argument, spell(unit.ast, type)});
    }
  }
}

}  // namespace

void add_overload_repairs(const Unit& unit, Repairs& repairs) {
  for (const Site& site : wrong_sites(unit)) {
    if (site.wanted.size() == 1) steer(unit, site.call, *site.wanted.front(), repairs);
  }
}

void check_overloads(const Unit& unit) {
  for (const Site& site : wrong_sites(unit)) {
    unit.error(
            Code::unsupported_construct, site.call.where,
            fmt::format("C++ AMP would choose the overload of '{}' by its restrict here, which other compilers cannot "
                        "do; give the restrict(amp) one a name of its own",
                        site.call.callee->getNameAsString()))
        .note(unit.locate(site.call.callee->getLocation()), "they would call this one");
  }
}

void explain_restricted_overloads(ClangMessages& messages) {
  constexpr unsigned kClashes[] = {diag::err_redefinition, diag::err_member_redeclared,
                                   diag::err_constructor_redeclared, diag::err_ovl_ambiguous_call};
  // Clang keeps no declaration of a function that it rejects, so the line is the only evidence.
  const auto has_restrict = [](const auto& placed) { return StringRef(placed.location.text).contains("restrict"); };
  for (ClangMessage& message : messages.held()) {
    Diagnostic& found = message.diagnostic;
    if (llvm::is_contained(kClashes, message.id) && (has_restrict(found) || llvm::any_of(found.notes, has_restrict)))
      found.message += "; functions cannot differ only in restrict, so rename one, or keep one with restrict(amp, cpu)";
  }
}

}  // namespace kbt
