#include "analysis/source/hidden_names.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/MapVector.h>

#include "analysis/source/scope.h"

namespace kbt {

using namespace clang;

namespace {

// Whether any code calls the function, or one of the template's instances. Code that needs the toolkit may call any.
bool is_called(const NamedDecl& decl) {
  const NamedDecl* target = decl.getUnderlyingDecl();
  if (!target->getAsFunction()) return false;
  if (decl.getASTContext().getDiagnostics().hasErrorOccurred()) return true;
  const auto* generic = dyn_cast<FunctionTemplateDecl>(target);
  return generic ? llvm::any_of(generic->specializations(), std::mem_fn(&Decl::isReferenced)) : target->isReferenced();
}

// Visits what needs no qualifier in the context: also what is in its anonymous and inline namespaces.
void each_member(const Unit& unit, const DeclContext& context, llvm::function_ref<void(const Decl&)> visit) {
  for (const Decl* decl : unit.members(context)) {
    const auto* space = dyn_cast<NamespaceDecl>(decl);
    const bool is_open = isa<LinkageSpecDecl>(decl) || (space && (space->isAnonymousNamespace() || space->isInline()));
    is_open ? each_member(unit, *cast<DeclContext>(decl), visit) : visit(*decl);
  }
}

// The user's uses of functions by name, and their using-directives below the top level.
struct Mentions : ConstDynamicRecursiveASTVisitor {
  Mentions() { ShouldVisitTemplateInstantiations = true; }

  bool VisitDeclRefExpr(const DeclRefExpr* name) override {
    if (isa<FunctionDecl>(name->getDecl())) functions.push_back(name);
    return true;
  }
  bool VisitUsingDirectiveDecl(const UsingDirectiveDecl* directive) override {
    if (!directive->getLexicalDeclContext()->getRedeclContext()->isTranslationUnit()) directives.push_back(directive);
    return true;
  }

  std::vector<const DeclRefExpr*> functions;
  std::vector<const UsingDirectiveDecl*> directives;
};

class HiddenFunctions {
 public:
  explicit HiddenFunctions(const Unit& unit) : unit_(unit), global_(*unit.ast.getTranslationUnitDecl()) {}

  void run() {
    collect_names(global_);
    if (names_.empty()) return;
    each_declaration(unit_, [&](const Decl& decl) { mentions_.TraverseDecl(&decl); });
    for (const auto& [name, first] : names_) {
      if (replaces_cudas(name)) check_replacement(name, *first);
      // What the first header declares is not among the declarations below.
      for (const NamedDecl* found : global_.lookup(name)) {
        if (unit_.is_in_first_header(found->getCanonicalDecl()->getLocation())) note_global(*found);
      }
    }
    for (const Decl* decl : unit_.members(global_)) {
      if (decl->isImplicit() && !isa<UsingShadowDecl>(decl)) continue;
      unit_.is_users(*decl) ? see_users(*decl) : see_systems(*decl);
    }
    for (const UsingDirectiveDecl* directive : mentions_.directives) see_nested(*directive);
  }

 private:
  void collect_names(const DeclContext& context) {
    each_member(unit_, context, [&](const Decl& decl) {
      if (!unit_.is_users(decl)) return;
      const auto* shadow = dyn_cast<UsingShadowDecl>(&decl);
      const FunctionDecl* function = (shadow ? *shadow->getTargetDecl() : decl).getAsFunction();
      if (function && !isa<CXXMethodDecl>(function) && unit_.is_users(*function->getFirstDecl()))
        names_.try_emplace(function->getDeclName(), &decl);
      const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl);
      const NamespaceDecl* space = directive ? directive->getNominatedNamespace()->getFirstDecl() : nullptr;
      if (!space || stays_global(unit_, *space) || !collected_.insert(space).second) return;
      for (const NamespaceDecl* part : space->redecls()) collect_names(*part);
    });
  }

  // Whether the user defines a function such as `max(int, int)` that CUDA's vocabulary has too.
  bool replaces_cudas(DeclarationName name) const {
    const auto all = global_.lookup(name);
    return llvm::any_of(all, [&](const NamedDecl* own) {
      return isa<FunctionDecl>(own) && unit_.is_users(*own) && llvm::any_of(all, [&](const NamedDecl* cudas) {
               return isa<FunctionTemplateDecl>(cudas) && unit_.is_ours(*cudas) && have_same_parameters(*own, *cudas);
             });
    });
  }

  bool have_same_parameters(const NamedDecl& a, const NamedDecl& b) const {
    return llvm::equal(a.getAsFunction()->parameters(), b.getAsFunction()->parameters(),
                       [&](const ParmVarDecl* x, const ParmVarDecl* y) {
                         return unit_.ast.hasSameUnqualifiedType(x->getType(), y->getType());
                       });
  }

  // A function of the user's with the parameters of one of CUDA's cannot overload it, so it hides all that have the
  // name.
  void check_replacement(DeclarationName name, const Decl& first) {
    replaced_.insert(name);
    for (const DeclRefExpr* use : mentions_.functions) {
      const ValueDecl& function = *use->getDecl();
      if (function.getDeclName() != name || !function.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
          unit_.is_before(use->getLocation(), first.getLocation())) {
        continue;
      }
      const std::optional<Anchor> word = unit_.spelling(use->getLocation());
      if (!unit_.is_users(function)) {
        unit_
            .error(Code::unusable_name, use->getLocation(),
                   fmt::format("this call fits CUDA's '{0}' better than the source's own, which replaces it; convert "
                               "the arguments, or rename your '{0}'",
                               name.getAsString()))
            .note(unit_.locate(first.getLocation()), "the source declares its own here");
      } else if (use->hasQualifier() && word) {
        word->add_before(edit::OwnGlobalName());
      }
    }
  }

  // Notes a global function that the user's would hide, as `sqrt(complex)` would hide `::sqrt(double)`.
  void note_global(const NamedDecl& decl) {
    const DeclarationName name = decl.getDeclName();
    // The operators of CUDA's types are found through their arguments, and nvcc may have them elsewhere.
    const bool is_our_operator = !name.isIdentifier() && unit_.is_ours(decl);
    if (names_.contains(name) && !replaced_.contains(name) && !is_our_operator && is_called(decl))
      pending_.insert("::" + name.getAsString());
  }

  // A using-directive makes a namespace's functions act as global ones. This notes those that `text` declares, or all
  // that come before it.
  void note_opened(const NamespaceDecl& space, SourceRange text) {
    for (const DeclarationName name : names_.keys()) {
      const auto is_hidden = [&](const NamedDecl* found) {
        // Lookup gives the last declaration, which may be a definition further down.
        const SourceLocation first = found->getCanonicalDecl()->getLocation();
        return unit_.is_before(first, text.getEnd()) && is_called(*found) &&
               (text.getBegin().isInvalid() || unit_.is_before(text.getBegin(), first));
      };
      if (llvm::any_of(space.lookup(name), is_hidden)) pending_.insert(qualified(space, name));
    }
  }

  static std::string qualified(const NamespaceDecl& space, DeclarationName name) {
    return "::" + space.getQualifiedNameAsString() + "::" + name.getAsString();
  }

  // The namespace, and those that its own directives open in turn, as far as they stay outside ours.
  llvm::SetVector<const NamespaceDecl*> opened_by(const UsingDirectiveDecl& directive) const {
    llvm::SetVector<const NamespaceDecl*> spaces;
    spaces.insert(directive.getNominatedNamespace()->getFirstDecl());
    for (std::size_t k = 0; k < spaces.size(); ++k) {
      for (const UsingDirectiveDecl* inner : spaces[k]->using_directives())
        spaces.insert(inner->getNominatedNamespace()->getFirstDecl());
    }
    spaces.remove_if([&](const NamespaceDecl* space) {
      return space->isInline() || space->isAnonymousNamespace() || !stays_global(unit_, *space);
    });
    return spaces;
  }

  void see_systems(const Decl& decl) {
    if (const auto* linkage = dyn_cast<LinkageSpecDecl>(&decl)) {
      for (const Decl* inner : unit_.members(*linkage)) see_systems(*inner);
    } else if (isa<NamespaceDecl>(decl)) {
      for (const NamespaceDecl* space : opened_) note_opened(*space, decl.getSourceRange());
    } else if (const auto* named = dyn_cast<NamedDecl>(&decl)) {
      note_global(*named);
    }
  }

  void see_users(const Decl& decl) {
    const std::optional<Anchor> text = with_semicolon(unit_, decl);
    if (!text) return;
    if (const std::optional<unsigned> start = start_of_code(*text)) name_pending(decl, *text->file, *start);
    pending_.clear();
    if (const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl)) {
      for (const NamespaceDecl* space : opened_by(*directive)) {
        opened_.insert(space);
        note_opened(*space, {{}, decl.getLocation()});
      }
    } else if (isa<NamespaceDecl>(decl) && stays_global(unit_, decl)) {
      see_systems(decl);
    }
    name_pending(decl, *text->file, text->span.end);
  }

  void name_pending(const Decl& beside, SourceFile& file, unsigned offset) {
    for (const std::string& name : std::exchange(pending_, {})) {
      file.add(point(offset), edit::HiddenFunction{name, false});
      first_named_.try_emplace(StringRef(name).rsplit("::").second, beside.getBeginLoc());
    }
  }

  // Whether our namespace has a function of this name by then, be it the user's or one that was named there.
  bool hides_at(DeclarationName name, SourceLocation at) const {
    const Decl* own = names_.lookup(name);
    const SourceLocation named = first_named_.lookup(name.getAsString());
    return own && (unit_.is_before(own->getLocation(), at) || (named.isValid() && unit_.is_before(named, at)));
  }

  // A directive inside a function or a namespace must not reach beyond it. So its functions are named beside it, and
  // the user's too, which those would then hide.
  void see_nested(const UsingDirectiveDecl& directive) const {
    const std::optional<Anchor> text =
        directive.getBeginLoc().isFileID() ? with_semicolon(unit_, directive) : std::nullopt;
    const DeclContext& context = *directive.getLexicalDeclContext();
    if (!text || stays_global(unit_, directive)) return;
    for (const DeclRefExpr* use : mentions_.functions) {
      const DeclarationName name = use->getDecl()->getDeclName();
      const bool is_in_reach = unit_.is_before(directive.getLocation(), use->getLocation()) &&
                               unit_.is_before(use->getLocation(), cast<Decl>(context).getEndLoc());
      if (use->hasQualifier() || !is_in_reach || !hides_at(name, directive.getLocation()) ||
          (context.isFileContext() && !context.lookup(name).empty())) {
        continue;
      }
      for (const NamespaceDecl* space : opened_by(directive)) {
        const auto is_used = [&](const NamedDecl* found) {
          const FunctionDecl* function = found->getUnderlyingDecl()->getAsFunction();
          return function && declaresSameEntity(&as_written(*function), &as_written(*use->getDecl()->getAsFunction()));
        };
        if (llvm::none_of(space->lookup(name), is_used)) continue;
        text->add_after(edit::HiddenFunction{qualified(*space, name), true});
        text->add_after(edit::HiddenFunction{"::" + name.getAsString(), true});
      }
    }
  }

  const Unit& unit_;
  const TranslationUnitDecl& global_;
  Mentions mentions_;
  // The names of the user's functions that need no qualifier, and the first declaration of each.
  llvm::MapVector<DeclarationName, const Decl*> names_;
  llvm::DenseSet<DeclarationName> replaced_;
  llvm::SmallPtrSet<const NamespaceDecl*, 4> collected_;  // The user's namespaces that `names_` covers.
  llvm::SetVector<const NamespaceDecl*> opened_;          // The system's namespaces that directives have opened.
  std::set<std::string> pending_;                         // The `using` lines due before the user's next declaration.
  llvm::StringMap<SourceLocation> first_named_;           // Where each name got its first `using` line.
};

}  // namespace

void keep_functions_visible(const Unit& unit) { HiddenFunctions(unit).run(); }

void explain_clashes_with_cuda(const Unit& unit, ClangMessages& messages) {
  constexpr unsigned kClashes[] = {diag::err_redefinition, diag::err_redefinition_different_kind,
                                   diag::err_redefinition_different_typedef, diag::err_redefinition_different_type,
                                   diag::err_ovl_diff_return_type};
  const std::string headers = unit.include_directory + "/kernelbind/";
  for (ClangMessage& message : messages.held()) {
    const std::vector<Note>& notes = message.diagnostic.notes;
    if (llvm::is_contained(kClashes, message.id) && !notes.empty() &&
        llvm::any_of(ArrayRef({"emulation/", "host_api/"}), [&](const char* folder) {
          return llvm::sys::path::convert_to_slash(notes.back().location.file).starts_with(headers + folder);
        }))
      message.diagnostic.message += "; every source sees CUDA's names, so rename yours or put it in a namespace";
  }
}

}  // namespace kbt
