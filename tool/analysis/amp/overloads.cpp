#include "analysis/amp/overloads.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/amp/amp.h"
#include "analysis/amp/twins.h"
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
  const Expr* whole;
  std::optional<AmpSide> only_on;  // Set inside a KB_AMP_BY_SIDE.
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
    const llvm::SaveAndRestore inside(caller_, has_restrict(*body) ? body : caller_);
    if (const FunctionTemplateDecl* generic = body->getDescribedFunctionTemplate()) {
      for (const FunctionDecl* instance : generic->specializations()) TraverseStmt(instance->getBody());
    }
    return TraverseStmt(lambda->getBody());
  }

  bool TraverseConditionalOperator(const ConditionalOperator* choice) override {
    if (!as_choice_by_side(*choice)) return ConstDynamicRecursiveASTVisitor::TraverseConditionalOperator(choice);
    const llvm::SaveAndRestore<std::optional<AmpSide>> inside(only_on_, AmpSide::accelerator);
    TraverseStmt(choice->getTrueExpr());
    only_on_ = AmpSide::host;
    return TraverseStmt(choice->getFalseExpr());
  }

  bool VisitCallExpr(const CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!caller_ || !callee || call->isInstantiationDependent()) return true;
    const llvm::SmallVector<Expr*> given = as_given({call->getArgs(), call->getNumArgs()});
    Call found{caller_, callee, call->getExprLoc(), nullptr, given, nullptr, call, only_on_};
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
    const bool is_silent_copy =
        call->getParenOrBraceRange().isInvalid() && call->getConstructor()->isCopyOrMoveConstructor();
    if (caller_ && !is_silent_copy && !call->isInstantiationDependent()) {
      calls.push_back({caller_, call->getConstructor(), call->getLocation(), nullptr,
                       as_given({call->getArgs(), call->getNumArgs()}), nullptr, call, only_on_});
    }
    return true;
  }

  std::vector<Call> calls;

 private:
  const FunctionDecl* caller_ = nullptr;
  std::optional<AmpSide> only_on_;
};

// Our headers' functions run on either side. So do those that the compiler writes.
bool can_run(const Unit& unit, const FunctionDecl& function, AmpSide side) {
  if (side == AmpSide::host) return !runs_only_on_accelerator(function);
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
    const bool is_visible = each->isCXXClassMember() || call.caller->isTemplateInstantiation() ||
                            unit.is_before(each->getCanonicalDecl()->getLocation(), call.where);
    return !each->getUnderlyingDecl()->getAsFunction() || !is_visible;
  });
  return found;
}

// The conversion functions of the object's class that can run there.
llvm::SmallVector<const FunctionDecl*> conversions(const Unit& unit, const Call& call, AmpSide side) {
  llvm::SmallVector<const FunctionDecl*> found;
  for (const NamedDecl* each : cast<CXXMethodDecl>(call.callee)->getParent()->getVisibleConversionFunctions()) {
    const FunctionDecl* function = each->getUnderlyingDecl()->getAsFunction();
    if (function && can_run(unit, *function, side)) found.push_back(function);
  }
  return found;
}

// The overload that C++ AMP would choose there. Clang's choice stands if it can run there, or if no other can.
const FunctionDecl* choice(const Unit& unit, const Call& call, AmpSide side) {
  if (can_run(unit, *call.callee, side)) return call.callee;
  if (isa<CXXConversionDecl>(call.callee)) {
    const llvm::SmallVector<const FunctionDecl*> others = conversions(unit, call, side);
    return others.empty() ? call.callee : others.front();
  }
  UnresolvedSet<8> candidates;
  bool has_users = false;
  for (NamedDecl* each : overloads(unit, call)) {
    const FunctionDecl& function = *each->getUnderlyingDecl()->getAsFunction();
    if (!can_run(unit, function, side)) continue;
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
  std::map<AmpSide, llvm::SetVector<const FunctionDecl*>> wanted;
  bool is_wrong = false;
  bool has_one_type = true;  // Each overload that is wanted has the return type of the one that Clang chose.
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
    for (const AmpSide side : {AmpSide::host, AmpSide::accelerator}) {
      const bool runs_there = side == AmpSide::host ? !runs_only_on_accelerator(caller) : runs_on_accelerator(caller);
      if (call.only_on ? call.only_on != side : !runs_there) continue;
      Site& site = sites.try_emplace(key, Site{call, {}}).first->second;
      const FunctionDecl* wanted = choice(unit, call, side)->getCanonicalDecl();
      site.wanted[side].insert(wanted);
      site.has_one_type &= unit.ast.hasSameType(wanted->getReturnType(), call.callee->getReturnType());
      if (wanted != call.callee->getCanonicalDecl() && !std::exchange(site.is_wrong, true)) site.call = call;
    }
  }
  std::vector<Site> wrong;
  llvm::copy_if(llvm::make_second_range(sites), std::back_inserter(wrong), std::mem_fn(&Site::is_wrong));
  return wrong;
}

// Where the call names its function. Invalid if it does not, or if template arguments follow the name.
SourceLocation bare_name(const Call& call) {
  if (call.name) return call.name->hasExplicitTemplateArgs() ? SourceLocation() : call.name->getLocation();
  const auto* written = dyn_cast<CallExpr>(call.whole);
  const auto* member = written ? dyn_cast<MemberExpr>(written->getCallee()->IgnoreParenImpCasts()) : nullptr;
  return member && call.callee->getIdentifier() && !member->hasExplicitTemplateArgs() ? member->getMemberLoc()
                                                                                      : SourceLocation();
}

// Gives each side a copy of the call, which the next round can steer. Both copies must have one type.
void split(const Unit& unit, const Site& site, Repairs& repairs) {
  const Expr& call = *site.call.whole;
  const std::optional<Anchor> text = unit.anchor(call.getSourceRange());
  if (text && isa<CallExpr>(call) && !site.call.only_on && site.has_one_type)
    repairs[text->file].insert({text->span, Repair::Kind::call_by_side, unit.text(call.getSourceRange())});
}

// Empty brackets rule out all but templates, and suit each instantiation of the caller.
void steer_to_templates(const Unit& unit, const Call& call, Repairs& repairs) {
  if (const std::optional<Anchor> name = unit.anchor(bare_name(call)))
    repairs[name->file].insert({point(name->span.end), Repair::Kind::template_arguments, "<>"});
}

// Arguments of exactly the parameters' types choose a function, and template arguments rule out all but templates.
// The next round finds out whether that was enough.
void steer(const Unit& unit, const Call& call, const FunctionDecl& wanted, AmpSide side, Repairs& repairs) {
  // Another instantiation of the caller may convert nothing here, and a cast would change that one too.
  const auto* construction = dyn_cast<CXXConstructExpr>(call.whole);
  const bool is_conversion =
      isa<CXXConversionDecl>(wanted) || (construction && construction->getParenOrBraceRange().isInvalid());
  if (is_conversion && call.caller->isTemplateInstantiation()) return;
  if (isa<CXXConversionDecl>(wanted)) {
    const std::optional<Anchor> object = unit.anchor(call.object->getSourceRange());
    if (object && !wanted.getDescribedFunctionTemplate() && conversions(unit, call, side).size() == 1)
      repairs[object->file].insert(
          {object->span, Repair::Kind::converted_argument, spell(unit.ast, wanted.getReturnType())});
    return;
  }
  const std::optional<Anchor> name = unit.anchor(bare_name(call));
  if (name && wanted.getPrimaryTemplate()) {
    repairs[name->file].insert({point(name->span.end), Repair::Kind::template_arguments,
                                spell(unit.ast, wanted.getTemplateSpecializationArgs()->asArray())});
  }
  const auto convert = [&](const Expr& value, QualType type) {
    if (const std::optional<Anchor> text = unit.anchor(value.getSourceRange()); text && !isa<InitListExpr>(value))
      repairs[text->file].insert({text->span, Repair::Kind::converted_argument, spell(unit.ast, type)});
  };
  for (const auto& [argument, parameter] : llvm::zip(call.given, wanted.parameters())) {
    const QualType type = parameter->getType();
    const unsigned position = parameter->getFunctionScopeIndex();
    const bool is_same = position < call.callee->getNumParams() &&
                         unit.ast.hasSameType(type, call.callee->getParamDecl(position)->getType());
    const bool lacks_const = !is_same && argument->isLValue() && !argument->getType().isConstQualified() &&
                             type->isLValueReferenceType() && type->getPointeeType().isConstQualified();
    if (lacks_const || !unit.ast.hasSameUnqualifiedType(argument->getType(), type.getNonReferenceType()))
      convert(*argument, type);
  }
  const auto* method = dyn_cast<CXXMethodDecl>(&wanted);
  if (method && method->isConst() && call.object && !call.object->isImplicitCXXThis() &&
      !cast<CXXMethodDecl>(call.callee)->isConst()) {
    const QualType pointer = method->getThisType();
    convert(*call.object, call.object->getType()->isPointerType()
                              ? pointer
                              : unit.ast.getLValueReferenceType(pointer->getPointeeType()));
  }
}

}  // namespace

void add_overload_repairs(const Unit& unit, Repairs& repairs) {
  std::vector<Site> sites = wrong_sites(unit);
  // A call whose type is about to change may be an argument of another, which then has to wait for the next round.
  if (!llvm::all_of(sites, std::mem_fn(&Site::has_one_type))) std::erase_if(sites, std::mem_fn(&Site::has_one_type));
  for (const Site& site : sites) {
    const auto& [side, wanted] = *site.wanted.begin();
    if (wanted != site.wanted.rbegin()->second) {
      split(unit, site, repairs);
    } else if (wanted.size() == 1) {
      steer(unit, site.call, *wanted.front(), side, repairs);
    } else if (llvm::all_of(wanted, std::mem_fn(&FunctionDecl::getPrimaryTemplate))) {
      steer_to_templates(unit, site.call, repairs);
    }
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

void explain_overloads(const Unit& unit, ClangMessages& messages) {
  explain_twins(unit, messages);
  const auto mentions_restrict = [](const Note& note) { return StringRef(note.location.text).contains("restrict"); };
  for (ClangMessage& message : messages.held()) {
    if (message.id == diag::err_ovl_ambiguous_call && llvm::any_of(message.diagnostic.notes, mentions_restrict))
      message.diagnostic.message += "; restrict does not settle this here, so cast the arguments or rename one";
  }
}

}  // namespace kbt
