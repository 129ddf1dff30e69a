#include "analysis/source/scope.h"

namespace kbt {

using namespace clang;

namespace {

// Whether any code calls the function, or one of the template's instances. Code that needs the toolkit may call any.
bool is_called(const NamedDecl& decl) {
  const auto* generic = dyn_cast<FunctionTemplateDecl>(decl.getUnderlyingDecl());
  if (decl.getUnderlyingDecl()->getAsFunction() && decl.getASTContext().getDiagnostics().hasErrorOccurred())
    return true;
  if (!generic) return isa<FunctionDecl>(decl.getUnderlyingDecl()) && decl.getUnderlyingDecl()->isReferenced();
  return llvm::any_of(generic->specializations(),
                      [](const FunctionDecl* instance) { return instance->isReferenced(); });
}

class Inspector {
 public:
  explicit Inspector(const Unit& unit) : unit_(unit) {}

  void run() {
    collect_names(*unit_.ast.getTranslationUnitDecl());
    // What a precompiled header declares comes first, and is not among those below.
    for (const IdentifierInfo* name : names_) {
      for (const NamedDecl* found : unit_.ast.getTranslationUnitDecl()->lookup(name)) {
        if (found->getCanonicalDecl()->isFromASTFile()) inspect_systems(*found);
      }
    }
    for (const Decl* decl : unit_.ast.getTranslationUnitDecl()->noload_decls()) {
      if (decl->isImplicit() && !isa<UsingShadowDecl>(decl)) continue;
      unit_.is_users(*decl) ? inspect_users(*decl) : inspect_systems(*decl);
    }
  }

 private:
  static void each_global(const DeclContext& context, llvm::function_ref<void(const Decl&)> visit) {
    for (const Decl* decl : context.noload_decls()) {
      const auto* space = dyn_cast<NamespaceDecl>(decl);
      const bool is_open =
          isa<LinkageSpecDecl>(decl) || (space && (space->isAnonymousNamespace() || space->isInline()));
      is_open ? each_global(*cast<DeclContext>(decl), visit) : visit(*decl);
    }
  }

  void collect_names(const DeclContext& context) {
    each_global(context, [&](const Decl& decl) {
      if (!unit_.is_users(decl)) return;
      const auto* shadow = dyn_cast<UsingShadowDecl>(&decl);
      const FunctionDecl* function = (shadow ? *shadow->getTargetDecl() : decl).getAsFunction();
      if (function && function->getIdentifier() && unit_.is_users(*function->getFirstDecl()))
        names_.insert(function->getIdentifier());
      if (function && function->isInvalidDecl() && function->isThisDeclarationADefinition())
        broken_definitions_.insert(function->getIdentifier());
      const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl);
      const NamespaceDecl* space = directive ? directive->getNominatedNamespace()->getFirstDecl() : nullptr;
      if (!space || !unit_.is_users(*space) || !opened_.insert(space).second) return;
      for (const NamespaceDecl* part : space->redecls()) collect_names(*part);
    });
  }

  // In the namespace, the user's `sqrt(complex)` would hide `::sqrt(double)`.
  void inspect_systems(const Decl& decl) {
    if (const auto* linkage = dyn_cast<LinkageSpecDecl>(&decl)) {
      for (const Decl* inner : linkage->noload_decls()) inspect_systems(*inner);
    }
    const auto* named = dyn_cast<NamedDecl>(&decl);
    // This one is meant to hide POSIX's function.
    if (unit_.source.is_amp && isa<NamespaceAliasDecl>(decl) && named->getName() == "concurrency")
      hidden_.insert("::concurrency::index");
    if (named && names_.contains(named->getIdentifier()) && is_called(*named))
      hidden_.insert("::" + named->getNameAsString());
  }

  void inspect_users(const Decl& decl) {
    const std::optional<Anchor> anchor = statement(decl);
    if (anchor) repeat_hidden(*anchor);
    if (const auto* variable = dyn_cast<VarDecl>(&decl)) check_name(*variable);
    if (const auto* linkage = dyn_cast<LinkageSpecDecl>(&decl)) return inspect_linkage(*linkage);
    if (!anchor) return;
    if (const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl)) return inspect_directive(*directive, *anchor);
    const auto* function = dyn_cast<FunctionDecl>(&decl);
    if (function && function->isMain() && function->doesThisDeclarationHaveABody() &&
        anchor->file->text[anchor->span.end - 1] == '}') {
      anchor->file->main_ends.insert(anchor->span.end - 1);
    }
    if (extends_system(decl)) anchor->file->global_declarations.insert(anchor->span);
  }

  // nvcc rejects `struct data* data;` in an inline namespace.
  void check_name(const VarDecl& variable) const {
    const auto* type = variable.getDeclContext()->lookup(variable.getDeclName()).find_first<TagDecl>();
    if (!type || !unit_.is_users(*type) ||
        !unit_.sources().isBeforeInTranslationUnit(type->getFirstDecl()->getLocation(), variable.getLocation())) {
      return;
    }
    unit_.error(Code::unusable_name, variable.getLocation(),
                fmt::format("the global variable '{}' has the name of a type; rename one", variable.getNameAsString()));
  }

  // The declaration with its semicolon.
  std::optional<Anchor> statement(const Decl& decl) const {
    std::optional<Anchor> anchor = unit_.expansion(decl.getSourceRange());
    if (!anchor) return std::nullopt;
    const std::size_t next = anchor->file->text.find_first_not_of(" \t\r\n", anchor->span.end);
    if (next != std::string::npos && anchor->file->text[next] == ';')
      anchor->span.end = static_cast<unsigned>(next) + 1;
    return anchor;
  }

  // At the start of the code that follows the #include which declared them.
  void repeat_hidden(const Anchor& before) {
    if (hidden_.empty()) return;
    const Landmark* start = nullptr;
    for (const Landmark& landmark : before.file->landmarks) {
      if (landmark.kind == Landmark::Kind::code && landmark.at_top_level && landmark.span.begin <= before.span.begin)
        start = &landmark;
    }
    if (start) before.file->hidden_functions[start->span.begin].merge(hidden_);
    hidden_.clear();
  }

  // The same goes for what `using namespace std` brings.
  void inspect_directive(const UsingDirectiveDecl& directive, const Anchor& anchor) const {
    const NamespaceDecl* space = directive.getNominatedNamespace();
    if (unit_.is_users(*space->getFirstDecl())) return;
    for (const IdentifierInfo* name : names_) {
      if (llvm::any_of(space->lookup(name), [](const NamedDecl* found) { return is_called(*found); })) {
        anchor.file->hidden_functions[anchor.span.end].insert("::" + space->getQualifiedNameAsString() +
                                                              "::" + name->getName().str());
      }
    }
  }

  bool extends_system(const Decl& decl) const {
    const FunctionDecl* function = decl.getAsFunction();
    if (function && !function->getFirstDecl()->isImplicit() && !unit_.is_users(*function->getFirstDecl())) return true;
    const auto* owner = dyn_cast<NamespaceDecl>(&decl);
    if (!owner) owner = dyn_cast<NamespaceDecl>(decl.getDeclContext()->getEnclosingNamespaceContext());
    if (!owner || owner->isAnonymousNamespace()) return false;
    const bool is_toolkits = !unit_.source.files.front().toolkit_includes.empty() &&
                             (owner->getName() == "thrust" || owner->getName() == "cub" || owner->getName() == "cuda");
    return is_toolkits || !unit_.is_users(*owner->getFirstDecl());
  }

  // Both back ends define the function, and only a C++ name tells the two apart.
  void inspect_linkage(const LinkageSpecDecl& linkage) const {
    const bool defines = llvm::any_of(linkage.decls(), [&](const Decl* decl) {
      const auto* function = dyn_cast<FunctionDecl>(decl);
      if (function && broken_definitions_.contains(function->getIdentifier())) return true;
      const auto* variable = dyn_cast<VarDecl>(decl);
      const Decl* definition = function   ? static_cast<const Decl*>(function->getDefinition())
                               : variable ? variable->getDefinition()
                                          : nullptr;
      return definition && unit_.is_users(*definition);
    });
    if (const std::optional<Anchor> anchor = unit_.spelling(linkage.getLocation()); anchor && defines) {
      anchor->file->c_linkages.insert(anchor->span);
    }
  }

  const Unit& unit_;
  llvm::SmallPtrSet<const IdentifierInfo*, 32> names_;  // Of the user's functions that need no qualifier.
  // Of functions that take a type of the toolkit. Clang does not connect those with their declarations.
  llvm::SmallPtrSet<const IdentifierInfo*, 4> broken_definitions_;
  llvm::SmallPtrSet<const NamespaceDecl*, 4> opened_;
  std::set<std::string> hidden_;
};

}  // namespace

void anchor_scope_changes(const Unit& unit) { Inspector(unit).run(); }

}  // namespace kbt
